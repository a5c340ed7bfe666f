package dev.dwell.formats.jfr;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Stacks;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.ReadOptions;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import dev.dwell.jfr.JfrInput;
import dev.dwell.jfr.JfrPool;
import dev.dwell.jfr.JfrType;
import dev.dwell.jfr.LongIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves one chunk's stack traces into a tree, each stack and each method once, and only when a sample uses it. */
final class ChunkStacks {
    final Stacks.Builder tree = new Stacks.Builder();
    private final JfrChunk chunk;
    private final ReadOptions.Lines lines;
    private final @Nullable JfrType traceType;
    private final JfrInput in;
    private final int cutDepth;
    // Both hold the result plus one, so that 0 means "not yet resolved".
    private final int[] nodes;
    private int[] methodFrames = new int[0];
    private @Nullable Frame[] methods = new Frame[0];
    private final LongIndex lineKeys = new LongIndex();
    private int[] lineFrames = new int[64];
    private int[] path = new int[256];
    private long[] methodIds = new long[256];
    private final LongIndex classes = new LongIndex();

    /** By class: its name and a dot, or the empty text if its methods are not Java's. */
    private final List<String> prefixes = new ArrayList<>();

    /** @param cutDepth a stack this deep was cut */
    ChunkStacks(JfrChunk chunk, ReadOptions.Lines lines, int cutDepth) {
        this.cutDepth = cutDepth;
        this.chunk = chunk;
        this.lines = lines;
        traceType = chunk.type("jdk.types.StackTrace");
        in = chunk.input(0);
        nodes = new int[traceType == null ? 0 : traceType.pool().size()];
    }

    int of(Frame only) {
        return tree.child(Stacks.ROOT, only);
    }

    /** The node of a stack trace; the root if the chunk has no such trace. */
    int of(long traceId) throws JfrException {
        int slot = traceType == null ? -1 : traceType.pool().slot(traceId);
        if (traceType == null || slot < 0) {
            return Stacks.ROOT;
        }
        if (nodes[slot] == 0) {
            nodes[slot] = resolve(traceType, traceType.pool().position(slot)) + 1;
        }
        return nodes[slot] - 1;
    }

    private int resolve(JfrType type, int position) throws JfrException {
        in.seek(position);
        boolean truncated = false;
        int depth = 0;
        for (int index = 0; index < type.fieldCount(); index++) {
            JfrField field = type.field(index);
            if (field.array() && !field.pooled() && field.name().equals("frames")) {
                depth = readFrames(field.type());
            } else {
                truncated |= field.read(in) != 0 && field.name().equals("truncated");
            }
        }
        return tree.descend(
                (truncated && depth > 0) || depth >= cutDepth ? of(Frame.TRUNCATED) : Stacks.ROOT, path, depth);
    }

    /** Fills the path with frame ids, leaf first, and gives their number. */
    private int readFrames(JfrType frame) throws JfrException {
        int depth = in.readCount();
        int method = frame.indexOf("method");
        if (depth > Stacks.MAX_DEPTH || method < 0 || !frame.field(method).pooled()) {
            throw new JfrException("the chunk is damaged: a stack has no methods, or more than "
                    + Units.count(Stacks.MAX_DEPTH) + " frames");
        }
        path = depth > path.length ? new int[2 * depth] : path;
        JfrPool pool = frame.field(method).type().pool();
        if (methods.length < pool.size()) {
            methods = new Frame[pool.size()];
            methodFrames = new int[pool.size()];
        }
        boolean plain = method == 0 && frame.onlyVarints();
        if (plain
                && lines == ReadOptions.Lines.ALL
                && frame.indexOf("lineNumber") == 1
                && frame.varints() == frame.fieldCount()) {
            readWithLines(frame, depth);
        } else {
            readEach(frame, method, depth, plain && lines != ReadOptions.Lines.ALL);
        }
        return depth;
    }

    /** For the usual layout: a method, a line, and other numbers. */
    private void readWithLines(JfrType frame, int depth) throws JfrException {
        for (int at = 0; at < depth; at++) {
            int start = in.position();
            long id = in.readVarint();
            int line = Math.max(0, (int) in.readVarint());
            for (int left = frame.varints() - 2; left > 0; left--) {
                in.readVarint();
            }
            path[at] = frameId(frame, 0, id, line, start);
        }
    }

    /** @param plain frames without a line whose methods are known may be read in bulk */
    private void readEach(JfrType frame, int method, int depth, boolean plain) throws JfrException {
        JfrPool pool = frame.field(method).type().pool();
        int lineField = frame.indexOf("lineNumber");
        int first = in.position();
        int at = 0;
        if (plain) {
            methodIds = depth > methodIds.length ? new long[path.length] : methodIds;
            in.readFirsts(depth, frame.varints(), methodIds);
            at = findKnown(pool, lines == ReadOptions.Lines.LEAF ? 1 : 0, depth);
        }
        // Frames with a line, or with a method that is new, are read one by one. All before "at" are done.
        JfrInput slow = chunk.input(first);
        for (int passed = 0, from = plain && lines == ReadOptions.Lines.LEAF ? 0 : at; from < depth; passed++) {
            frame.skip(slow, from - passed);
            passed = from;
            int start = slow.position();
            frame.skip(slow, 1);
            int line = lineField < 0 ? 0 : lines.of((int) chunk.member(frame, start, lineField), from == 0);
            path[from] = frameId(frame, method, chunk.member(frame, start, method), line, start);
            from = plain ? findKnown(pool, Math.max(at, from + 1), depth) : from + 1;
        }
        if (!plain) {
            in.seek(slow.position());
        }
    }

    /** Fills the path from an index on, for as long as the methods are resolved already, and gives where that ends. */
    private int findKnown(JfrPool pool, int from, int depth) {
        int at = from;
        for (; at < depth; at++) {
            int slot = pool.slot(methodIds[at]);
            if (slot < 0 || methodFrames[slot] == 0) {
                break;
            }
            path[at] = methodFrames[slot] - 1;
        }
        return at;
    }

    /** @param position that of the frame, whose field at {@code index} holds the method's {@code id} */
    private int frameId(JfrType frame, int index, long id, int line, int position) throws JfrException {
        JfrField field = frame.field(index);
        int slot = field.type().pool().slot(id);
        if (slot < 0) {
            return tree.frameId(new Frame(Frame.UNKNOWN.name(), line, Frame.UNKNOWN.kind()));
        }
        Frame method = methods[slot];
        if (method == null) {
            method = method(field, id, frame, position);
            methods[slot] = method;
        }
        if (line == 0) {
            if (methodFrames[slot] == 0) {
                methodFrames[slot] = tree.frameId(method) + 1;
            }
            return methodFrames[slot] - 1;
        }
        int known = lineKeys.size();
        int number = lineKeys.add((long) slot << 32 | line);
        if (number == known) {
            lineFrames = known == lineFrames.length ? Arrays.copyOf(lineFrames, 2 * known) : lineFrames;
            lineFrames[number] = tree.frameId(new Frame(method.name(), line, method.kind()));
        }
        return lineFrames[number];
    }

    private Frame method(JfrField field, long id, JfrType frame, int position) throws JfrException {
        String name = chunk.text(field, id, "name");
        if (name.isEmpty()) {
            return Frame.UNKNOWN;
        }
        int owner = classes.add(chunk.number(field, id, "type"));
        if (owner == prefixes.size()) {
            String type = FrameNames.normalize(chunk.text(field, id, "type", "name"));
            // async-profiler gives native code its library as a class, and this impossible descriptor.
            prefixes.add(type.isEmpty() || chunk.text(field, id, "descriptor").equals("()L;") ? "" : type.concat("."));
        }
        if (!prefixes.get(owner).isEmpty()) {
            return Frame.java(prefixes.get(owner).concat(name));
        }
        int kind = frame.indexOf("type");
        if (name.endsWith("_[k]")
                || (kind >= 0
                        && chunk.text(frame.field(kind), chunk.member(frame, position, kind))
                                .equals("Kernel"))) {
            return new Frame(name.replace("_[k]", ""), 0, Frame.Kind.KERNEL);
        }
        return ForeignFrames.isFailure(name)
                ? Frame.FAILED
                : new Frame(FrameNames.nativeName(name), 0, Frame.Kind.NATIVE);
    }
}
