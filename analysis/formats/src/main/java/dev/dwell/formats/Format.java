package dev.dwell.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.dwell.core.BadInputException;
import dev.dwell.formats.pprof.Pprof;
import dev.dwell.formats.text.TextInput;
import dev.dwell.formats.text.TextKind;
import dev.dwell.jfr.JfrHeader;
import dev.dwell.protocol.DwellFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;

/** The kinds of profile that Dwell reads. */
public enum Format {
    JFR,
    DWELL,
    PPROF,
    OTLP,
    COLLAPSED,
    PERF_SCRIPT,
    SPEEDSCOPE;

    /** Whether its samples can say when they were taken. */
    public boolean hasTimes() {
        return this == JFR || this == DWELL || this == OTLP;
    }

    /** Tells the format of unpacked input from its content, or refuses it with the name of what it is. */
    public static Format of(Bytes bytes) throws IOException {
        byte[] head = bytes.slice(0, 8192);
        String start = new String(head, 0, Math.min(head.length, 16), ISO_8859_1);
        if (head.length == 0) {
            throw new BadInputException("it is empty");
        }
        if (JfrHeader.startsAt(head, 0)) {
            return JFR;
        }
        if (start.startsWith(DwellFile.MAGIC)) {
            return DWELL;
        }
        refuseKnownBinary(start);
        Set<Integer> fields = TextInput.controlShare(head) == 0 ? Set.of() : topLevelFields(bytes.stream());
        if (fields.contains(Pprof.Profile.STRING_TABLE_FIELD_NUMBER)) {
            return PPROF;
        }
        if (!fields.isEmpty() && Set.of(1, 2).containsAll(fields)) {
            return OTLP;
        }
        if (TextInput.isText(head)) {
            return switch (TextKind.of(bytes.slice(0, 1 << 16))) {
                case PERF_SCRIPT -> PERF_SCRIPT;
                case SPEEDSCOPE, JSON -> SPEEDSCOPE;
                default -> COLLAPSED;
            };
        }
        throw new BadInputException(
                "it is not a profile that Dwell reads (JFR, .dwell, pprof, OTLP, speedscope, perf script or collapsed stacks), or it is cut or damaged");
    }

    /** The numbers of a protobuf message's fields; none if the bytes are not a whole message. */
    private static Set<Integer> topLevelFields(InputStream message) throws IOException {
        Set<Integer> fields = new HashSet<>();
        CodedInputStream in = CodedInputStream.newInstance(message);
        try {
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (!in.skipField(tag) || (fields.add(WireFormat.getTagFieldNumber(tag)) && fields.size() > 100)) {
                    return Set.of();
                }
            }
        } catch (InvalidProtocolBufferException e) {
            return Set.of();
        }
        return fields;
    }

    private static void refuseKnownBinary(String start) {
        String[][] kinds = {
            {"PK\3\4", "a zip archive; unpack it first"},
            {"(\u00b5/\u00fd", "compressed with zstd; unpack it first"},
            {"\4\"M\30", "compressed with LZ4; unpack it first"},
            {"\u00fd7zXZ", "compressed with xz; unpack it first"},
            {"BZh91AY", "compressed with bzip2; unpack it first"},
            {"JAVA PROFILE", "a heap dump, not a profile"},
            {"PERFILE2", "a perf.data file; give the output of 'perf script' instead"},
            {"\0\0\0\0\0\0\0\0\3\0", "in pprof's legacy format; convert it with 'go tool pprof -proto'"},
            {"\0\0\0\0\3\0\0\0", "in pprof's legacy format; convert it with 'go tool pprof -proto'"},
        };
        for (String[] kind : kinds) {
            if (start.startsWith(kind[0])) {
                throw new BadInputException("it is " + kind[1]);
            }
        }
    }
}
