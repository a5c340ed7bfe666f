package dev.dwell.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JfrInputTest {
    private static byte[] encode(long[] values) {
        var out = new ByteArrayOutputStream();
        for (long value : values) {
            int written = 0;
            for (; written < 8 && value >>> 7 != 0; written++, value >>>= 7) {
                out.write((int) (value & 0x7f) | 0x80);
            }
            out.write((int) value);
        }
        return out.toByteArray();
    }

    @Property(seed = "1", tries = 300)
    void readsAndSkipsVarintsOfEveryLength(@ForAll long seed) throws JfrException {
        var random = new Random(seed);
        long[] values = random.longs(1 + random.nextInt(90))
                .map(value -> value >>> (seed % 2 == 0 ? random.nextInt(64) : 8 + random.nextInt(56)))
                .toArray();
        byte[] data = encode(values);
        var in = new JfrInput(data, 0, data.length);

        int skipped = random.nextInt(values.length);
        in.skipVarints(skipped);

        for (int i = skipped; i < values.length; i++) {
            assertThat(in.readVarint()).isEqualTo(values[i]);
        }
        assertThatThrownBy(in::readVarint).isInstanceOf(JfrException.class);
    }

    @Property(seed = "2", tries = 300)
    void readsTheFirstVarintOfEachStruct(@ForAll long seed) throws JfrException {
        var random = new Random(seed);
        int each = 1 + random.nextInt(4);
        long[] values = random.longs(20L * each)
                .map(value -> value >>> (random.nextBoolean() ? 55 : random.nextInt(64)))
                .toArray();
        byte[] data = encode(values);
        long[] firsts = new long[20];

        new JfrInput(data, 0, data.length).readFirsts(20, each, firsts);

        assertThat(firsts)
                .containsExactly(
                        IntStream.range(0, 20).mapToLong(i -> values[i * each]).toArray());
    }

    @Test
    void refusesACountThatTheBytesCannotHold() {
        byte[] data = encode(new long[] {1L << 30, 1, 2});

        assertThatThrownBy(new JfrInput(data, 0, data.length)::readCount).hasMessageContaining("1073741824");
    }

    @Test
    void readsEachInlineStringEncoding() throws JfrException {
        byte[] data = {0, 1, 3, 2, (byte) 0xc3, (byte) 0xa9, 4, 1, (byte) 0xac, 0x41, 5, 1, (byte) 0xe9};
        var in = new JfrInput(data, 0, data.length);

        for (String expected : List.of("", "", "é", "€", "é")) {
            assertThat(in.readString(in.readByte())).isEqualTo(expected);
        }
    }
}
