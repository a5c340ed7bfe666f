package dev.dwell.formats;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Profile;
import dev.dwell.formats.collapsed.CollapsedWriter;
import dev.dwell.formats.otlp.OtlpWriter;
import dev.dwell.formats.pprof.PprofWriter;
import dev.dwell.formats.speedscope.SpeedscopeWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The formats that one profile can be written in. */
public enum Export {
    COLLAPSED("text/plain; charset=utf-8", ".collapsed", ".folded", ".txt"),
    PPROF("application/octet-stream", ".pb.gz", ".pprof", ".pb", ".prof"),
    OTLP("application/x-protobuf", ".otlp"),
    SPEEDSCOPE("application/json", ".speedscope.json", ".speedscope", ".json");

    private final String mediaType;
    private final String extensions;

    Export(String mediaType, String... extensions) {
        this.mediaType = mediaType;
        this.extensions = String.join(" ", extensions);
    }

    public static Export parse(String name) {
        for (Export format : values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        throw new BadInputException("cannot write '" + name + "': choose collapsed, pprof, otlp or speedscope");
    }

    public String mediaType() {
        return mediaType;
    }

    /** The usual one first. */
    public List<String> extensions() {
        return List.of(extensions.split(" "));
    }

    /** Leaves the stream open. pprof is gzipped, as its specification asks. */
    public void write(Profile profile, OutputStream out) throws IOException {
        switch (this) {
            case COLLAPSED -> CollapsedWriter.write(profile.withoutLines(), false, out);
            case PPROF -> PprofWriter.write(profile, out);
            case OTLP -> OtlpWriter.write(profile, out);
            case SPEEDSCOPE -> SpeedscopeWriter.write(profile, out);
        }
    }
}
