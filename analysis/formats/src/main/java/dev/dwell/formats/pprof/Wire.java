package dev.dwell.formats.pprof;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;

/** One protobuf message, read by field number. pprof's makers publish no Java classes, and it has few fields. */
public final class Wire {
    private final ByteString bytes;

    Wire(byte[] bytes) {
        this(UnsafeByteOperations.unsafeWrap(bytes));
    }

    private Wire(ByteString bytes) {
        this.bytes = bytes;
    }

    interface Visitor<T> {
        void visit(T value) throws IOException;
    }

    /** The numbers of a message's fields; none if the bytes are not a whole message. */
    public static Set<Integer> topLevelFields(InputStream message) throws IOException {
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

    /** Visits each length-delimited value of a field. */
    void each(int field, Visitor<Wire> visitor) throws IOException {
        CodedInputStream in = bytes.newCodedInput();
        in.enableAliasing(true);
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (tag == (field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
                visitor.visit(new Wire(in.readBytes()));
            } else {
                in.skipField(tag);
            }
        }
    }

    /** The values of a repeated number, packed or not. */
    long[] numbers(int field) throws IOException {
        LongStream.Builder numbers = LongStream.builder();
        CodedInputStream in = bytes.newCodedInput();
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (tag == field << 3) {
                numbers.add(in.readInt64());
            } else if (tag == (field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
                int outer = in.pushLimit(in.readRawVarint32());
                while (!in.isAtEnd()) {
                    numbers.add(in.readInt64());
                }
                in.popLimit(outer);
            } else {
                in.skipField(tag);
            }
        }
        return numbers.build().toArray();
    }

    long number(int field) throws IOException {
        long[] numbers = numbers(field);
        return numbers.length == 0 ? 0 : numbers[numbers.length - 1];
    }

    String text() {
        return bytes.toStringUtf8();
    }
}
