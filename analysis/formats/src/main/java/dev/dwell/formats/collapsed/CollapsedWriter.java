package dev.dwell.formats.collapsed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;

/** Writes collapsed stacks. A semicolon or line break in a name, which would split it, becomes a bar or a space. */
public final class CollapsedWriter {
    private final Stacks stacks;
    private final byte[][] names;
    private byte[] path = new byte[1 << 12];
    private int length;

    private CollapsedWriter(Stacks stacks) {
        this.stacks = stacks;
        names = new byte[stacks.frames().size()][];
        for (int id = 0; id < names.length; id++) {
            Frame frame = stacks.frames().get(id);
            String name = frame.name().replace(';', '|').replace('\n', ' ').replace('\r', ' ');
            names[id] = ((frame.line() > 0 ? name + ":" + frame.line() : name) + ";").getBytes(UTF_8);
        }
    }

    /** @param counts write the number of samples instead of their weight */
    public static void write(Profile profile, boolean counts, OutputStream out) throws IOException {
        long[] amounts = counts ? profile.selfCounts() : profile.selfWeights();
        new CollapsedWriter(profile.stacks()).write(amounts, counts ? 0 : profile.scale(), out);
    }

    /** Keeps the text of the current path, so that a line costs one copy and only its new frames are looked up. */
    private void write(long[] amounts, int scale, OutputStream out) throws IOException {
        int[] open = new int[64];
        int[] ends = new int[64];
        int[] pending = new int[64];
        int depth = 0;
        for (int node = 1; node < amounts.length; node++) {
            if (amounts[node] == 0) {
                continue;
            }
            int added = 0;
            // Numbers fall towards the root on both paths, so they meet at the common caller.
            for (int at = node; at != open[depth]; ) {
                if (at < open[depth]) {
                    depth--;
                } else {
                    pending = added == pending.length ? Arrays.copyOf(pending, added * 2) : pending;
                    pending[added++] = at;
                    at = stacks.parent(at);
                }
            }
            if (depth + added >= open.length) {
                open = Arrays.copyOf(open, 2 * (depth + added));
                ends = Arrays.copyOf(ends, open.length);
            }
            length = ends[depth];
            while (added > 0) {
                open[++depth] = pending[--added];
                append(names[stacks.frameId(open[depth])]);
                ends[depth] = length;
            }
            int last = length - 1;
            path[last] = ' ';
            String amount = scale == 0
                    ? Long.toString(amounts[node])
                    : BigDecimal.valueOf(amounts[node], scale)
                            .stripTrailingZeros()
                            .toPlainString();
            append(amount.getBytes(UTF_8));
            append(new byte[] {'\n'});
            out.write(path, 0, length);
            path[last] = ';';
        }
    }

    private void append(byte[] text) {
        if (length + text.length > path.length) {
            path = Arrays.copyOf(path, 2 * (length + text.length));
        }
        System.arraycopy(text, 0, path, length, text.length);
        length += text.length;
    }
}
