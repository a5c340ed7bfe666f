package dev.dwell.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Rows in ClickHouse's RowBinary format, whose integers and strings are encoded just as protobuf's are. */
final class RowBuffer {
    private final ByteString.Output bytes = ByteString.newOutput();
    private final CodedOutputStream out = CodedOutputStream.newInstance(bytes);

    RowBuffer int64(long value) throws IOException {
        out.writeFixed64NoTag(value);
        return this;
    }

    RowBuffer int32(int value) throws IOException {
        out.writeFixed32NoTag(value);
        return this;
    }

    RowBuffer string(String value) throws IOException {
        return string(value.getBytes(UTF_8));
    }

    RowBuffer string(byte[] value) throws IOException {
        out.writeByteArrayNoTag(value);
        return this;
    }

    RowBuffer int64s(long[] values) throws IOException {
        count(values.length);
        for (long value : values) {
            int64(value);
        }
        return this;
    }

    /** One of the values of {@link TableRows}. */
    void value(Object value) throws IOException {
        if (value instanceof Long number) {
            int64(number);
        } else if (value instanceof String text) {
            string(text);
        } else if (value instanceof byte[] blob) {
            string(blob);
        } else if (value instanceof long[] numbers) {
            int64s(numbers);
        } else if (value instanceof double[] reals) {
            int64s(Arrays.stream(reals).mapToLong(Double::doubleToLongBits).toArray());
        } else {
            count(((List<?>) value).size());
            for (Object item : (List<?>) value) {
                value(item);
            }
        }
    }

    /** How many items follow. */
    RowBuffer count(int items) throws IOException {
        out.writeUInt32NoTag(items);
        return this;
    }

    /** Values that are encoded already. */
    void encoded(byte[] values) throws IOException {
        out.writeRawBytes(values);
    }

    ByteString bytes() throws IOException {
        out.flush();
        return bytes.toByteString();
    }
}
