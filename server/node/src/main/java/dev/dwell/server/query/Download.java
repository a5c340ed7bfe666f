package dev.dwell.server.query;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.Source;
import dev.dwell.formats.Export;
import dev.dwell.server.store.SampleSums;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** An answer that is a file rather than JSON. */
public record Download(String mediaType, String fileName, byte[] content) {
    static Download of(Source source, Question question) {
        Export format = Export.parse(question.get("format", "pprof"));
        Profile profile = source.samples(
                        question, question.flag("contexts") ? Detail.ALL : Detail.STACKS.withOperations())
                .profile();
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                // Text formats repeat every caller, so they can be far larger than the profile.
                SampleSums.checkRoom((count + (long) length) / 30);
                super.write(bytes, offset, length);
            }
        };
        try {
            format.write(profile, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String name = (question.service() + "-" + profile.signal().type()).replaceAll("[^\\w.-]", "_");
        return new Download(format.mediaType(), name + format.extensions().get(0), out.toByteArray());
    }
}
