package dev.dwell.agent.sample;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.OptionalLong;

/** Finds a symbol in the agent's own native library, a little-endian ELF64 file. The loader finds only exported ones. */
final class ElfSymbols {
    private static final int FILE_SECTIONS = 0x28;
    private static final int FILE_SECTION_COUNT = 0x3c;

    private static final int SECTION_BYTES = 64;
    private static final int SECTION_TYPE = 4;
    private static final int SECTION_START = 24;
    private static final int SECTION_LENGTH = 32;
    private static final int SECTION_NAMES = 40;
    private static final int SYMBOL_TABLE = 2;

    private static final int SYMBOL_BYTES = 24;
    private static final int SYMBOL_VALUE = 8;

    private ElfSymbols() {}

    /** Its distance from the library's first byte in memory. */
    static OptionalLong offsetOf(String name, byte[] library) {
        ByteBuffer file = ByteBuffer.wrap(library).order(ByteOrder.LITTLE_ENDIAN);
        byte[] wanted = (name + '\0').getBytes(StandardCharsets.US_ASCII);
        int sections = (int) file.getLong(FILE_SECTIONS);
        for (int i = 0; i < file.getShort(FILE_SECTION_COUNT); i++) {
            int section = sections + i * SECTION_BYTES;
            if (file.getInt(section + SECTION_TYPE) != SYMBOL_TABLE) {
                continue;
            }
            int names =
                    (int) file.getLong(sections + file.getInt(section + SECTION_NAMES) * SECTION_BYTES + SECTION_START);
            int start = (int) file.getLong(section + SECTION_START);
            long end = start + file.getLong(section + SECTION_LENGTH);
            for (int symbol = start; symbol < end; symbol += SYMBOL_BYTES) {
                int at = names + file.getInt(symbol);
                if (Arrays.equals(library, at, at + wanted.length, wanted, 0, wanted.length)) {
                    return OptionalLong.of(file.getLong(symbol + SYMBOL_VALUE));
                }
            }
        }
        return OptionalLong.empty();
    }
}
