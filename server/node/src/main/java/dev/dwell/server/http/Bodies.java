package dev.dwell.server.http;

import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ResponseHeaders;
import dev.dwell.formats.json.Json;
import dev.dwell.server.query.Download;

/** Makes response bodies. */
final class Bodies {
    private Bodies() {}

    static HttpData json(Object value) {
        return HttpData.wrap(Json.bytes(value));
    }

    static HttpResponse ok(Object answer) {
        if (answer instanceof Download file) {
            return HttpResponse.of(
                    ResponseHeaders.of(
                            HttpStatus.OK,
                            HttpHeaderNames.CONTENT_TYPE,
                            file.mediaType(),
                            HttpHeaderNames.CONTENT_DISPOSITION,
                            "attachment; filename=\"" + file.fileName() + "\""),
                    HttpData.wrap(file.content()));
        }
        return HttpResponse.of(HttpStatus.OK, MediaType.JSON_UTF_8, json(answer));
    }
}
