package dev.dwell.jfr;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some fields of one type's events, decoded a block at a time, with nothing but arrays in the loop. */
public final class JfrRows {
    private static final int BLOCK = 512;

    /** What to do with a field that is not kept. */
    private static final int SKIP = -1;

    public interface Reader {
        /**
         * @param values the rows one after another, each value as {@link JfrField#read} gives it
         * @param repeats for each row, how many events it stands for
         */
        void read(long[] values, long[] repeats, int rows) throws JfrException;
    }

    private final JfrType type;
    private final Reader reader;
    private final int width;
    /** For each field up to the last one kept: its column, or {@link #SKIP}. */
    private final int[] columns;

    private final long[] values;
    private final long[] counts = new long[BLOCK];
    private int size;

    /** Null unless the first field is a number that is not kept: only then do events repeat. */
    final @Nullable JfrRepeats repeats;

    /** @param fields the index of the field for each column; -1 leaves a column 0 */
    public JfrRows(JfrType type, int[] fields, Reader reader) {
        this.type = type;
        this.reader = reader;
        width = fields.length;
        int last = -1;
        for (int field : fields) {
            last = Math.max(last, field);
        }
        columns = new int[last + 1];
        Arrays.fill(columns, SKIP);
        for (int column = 0; column < width; column++) {
            if (fields[column] >= 0) {
                columns[fields[column]] = column;
            }
        }
        values = new long[BLOCK * width];
        repeats = last > 0 && columns[0] == SKIP && type.field(0).isOneVarint() ? new JfrRepeats() : null;
    }

    /** Adds the event whose fields lie from the cursor to {@code end}. */
    void add(JfrInput in, int end, long count) throws JfrException {
        for (int field = 0; field < columns.length; field++) {
            long value = type.field(field).read(in);
            if (columns[field] != SKIP) {
                values[size * width + columns[field]] = value;
            }
        }
        if (in.position() > end) {
            throw JfrEvents.overrun();
        }
        counts[size++] = count;
        if (size == BLOCK) {
            flush();
        }
    }

    /** Gives the reader all that it has not had. */
    void finish(JfrInput in) throws JfrException {
        for (int entry = 0; repeats != null && entry < repeats.size(); entry++) {
            add(in.seek(repeats.start(entry)), repeats.end(entry), repeats.count(entry));
        }
        flush();
    }

    private void flush() throws JfrException {
        reader.read(values, counts, size);
        size = 0;
    }
}
