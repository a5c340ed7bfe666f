package dev.dwell.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.cli.remote.ApiJson;
import dev.dwell.core.answer.Report;
import dev.dwell.formats.json.Json;
import dev.dwell.protocol.DwellFile;
import dev.dwell.server.TestBatch;
import dev.dwell.server.source.SourceContract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class FileSourceTest extends SourceContract {
    private Path file;

    @BeforeEach
    void begin(@TempDir Path folder) throws IOException {
        file = Files.write(folder.resolve("test.dwell"), DwellFile.header());
    }

    /** The file is the service's, so it gets no other's batches. */
    @Override
    protected boolean put(TestBatch batch) {
        try {
            if (batch.build().getService().equals(service)) {
                Files.write(file, DwellFile.record(batch.bytes()), StandardOpenOption.APPEND);
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each answer also makes the trip that one from a server does. */
    @Override
    protected Object answer(String route, Map<String, List<String>> parameters) {
        Report<?> report = Report.ALL.stream()
                .filter(one -> one.path().equals(route))
                .findAny()
                .orElseThrow();
        parameters.remove("service");
        List<String> files = List.of(file.toString());
        Object answer = Answers.of(files, parameters.containsKey("base-service") ? files : List.of(), parameters)
                .get(report);
        assertThat(Json.text(ApiJson.read(Json.bytes(answer), report.type()))).isEqualTo(Json.text(answer));
        return answer;
    }
}
