package dev.dwell.clickhouse;

import com.google.protobuf.CodedInputStream;
import dev.dwell.server.store.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads ClickHouse's RowBinary format, whose integers and strings are encoded just as protobuf's are. */
record BinaryRow(CodedInputStream in) implements Row {
    private interface Reading<T> {
        T read() throws IOException;
    }

    @Override
    public long number() {
        return read(in::readFixed64);
    }

    @Override
    public String text() {
        return read(in::readString);
    }

    @Override
    public byte[] bytes() {
        return read(in::readByteArray);
    }

    @Override
    public long[] numbers() {
        return read(() -> {
            long[] numbers = new long[in.readRawVarint32()];
            for (int at = 0; at < numbers.length; at++) {
                numbers[at] = in.readFixed64();
            }
            return numbers;
        });
    }

    @Override
    public double[] reals() {
        return Arrays.stream(numbers()).mapToDouble(Double::longBitsToDouble).toArray();
    }

    @Override
    public List<String> texts() {
        return Stream.generate(this::text).limit(read(in::readRawVarint32)).toList();
    }

    private static <T> T read(Reading<T> reading) {
        try {
            return reading.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
