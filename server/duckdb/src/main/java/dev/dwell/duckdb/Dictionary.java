package dev.dwell.duckdb;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The texts, frames and stacks of one service in one segment, under dense ids. It only grows, and is stored as the
 * additions of each commit; replaying those in order gives every entry its id again.
 */
final class Dictionary {
    private final Stacks.Builder tree = new Stacks.Builder();
    private final List<String> texts = new ArrayList<>(List.of(""));
    private final Map<String, Integer> textIds = new HashMap<>(Map.of("", 0));
    private int storedTexts = 1;
    private int storedFrames;
    private int storedNodes = 1;
    private int parts;
    private long textBytes;

    /** The id of a text, which is added if it is new. The empty text is 0. */
    synchronized int intern(String text) {
        Integer known = textIds.get(text);
        if (known != null) {
            return known;
        }
        textIds.put(text, texts.size());
        texts.add(text);
        textBytes += 100 + text.length();
        return texts.size() - 1;
    }

    /** The id of a text, or -1. */
    synchronized int find(String text) {
        return textIds.getOrDefault(text, -1);
    }

    synchronized long[] findContaining(List<String> substrings) {
        return IntStream.range(0, texts.size())
                .filter(id -> substrings.stream().allMatch(texts.get(id)::contains))
                .asLongStream()
                .toArray();
    }

    synchronized String text(int id) {
        return texts.get(id);
    }

    /** For each profile, the id of each row's stack, which is added if it is new. */
    synchronized List<int[]> intern(List<Profile> profiles) {
        IdentityHashMap<Stacks, IntUnaryOperator> copiers = new IdentityHashMap<>();
        List<int[]> all = new ArrayList<>();
        for (Profile profile : profiles) {
            IntUnaryOperator copy = copiers.computeIfAbsent(profile.stacks(), tree::copier);
            int[] ids = new int[profile.size()];
            Arrays.setAll(ids, row -> copy.applyAsInt(profile.stack(row)));
            all.add(ids);
        }
        return all;
    }

    synchronized Stacks stacks() {
        return tree.build();
    }

    /** About how much heap it takes. */
    synchronized long bytes() {
        return textBytes + storedFrames * 200L + storedNodes * 14L;
    }

    /** How many additions have been taken or replayed. */
    synchronized int parts() {
        return parts;
    }

    /** What is new since the last call; empty if nothing is. */
    synchronized byte[] takeAdditions() throws IOException {
        Stacks stacks = tree.build();
        if (storedTexts == texts.size() && storedNodes == stacks.size()) {
            return new byte[0];
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        out.writeUInt32NoTag(texts.size() - storedTexts);
        for (; storedTexts < texts.size(); storedTexts++) {
            writeText(out, texts.get(storedTexts));
        }
        out.writeUInt32NoTag(stacks.frames().size() - storedFrames);
        for (; storedFrames < stacks.frames().size(); storedFrames++) {
            Frame frame = stacks.frames().get(storedFrames);
            writeText(out, frame.name());
            out.writeSInt32NoTag(frame.line());
            writeText(out, frame.kind().name());
        }
        out.writeUInt32NoTag(stacks.size() - storedNodes);
        for (; storedNodes < stacks.size(); storedNodes++) {
            out.writeUInt32NoTag(storedNodes - stacks.parent(storedNodes));
            out.writeUInt32NoTag(stacks.frameId(storedNodes));
        }
        out.flush();
        parts++;
        return bytes.toByteArray();
    }

    synchronized void replay(byte[] additions) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(additions);
        for (int left = in.readUInt32(); left > 0; left--) {
            storedTexts = intern(readText(in)) + 1;
        }
        for (int left = in.readUInt32(); left > 0; left--) {
            storedFrames = tree.frameId(new Frame(readText(in), in.readSInt32(), Frame.Kind.valueOf(readText(in)))) + 1;
        }
        for (int left = in.readUInt32(); left > 0; left--) {
            storedNodes = tree.child(storedNodes - in.readUInt32(), in.readUInt32()) + 1;
        }
        parts++;
    }

    // Not UTF-8, which would make one text of two that differ in a lone surrogate, and so shift every later id.
    private static void writeText(CodedOutputStream out, String text) throws IOException {
        out.writeUInt32NoTag(text.length());
        for (int at = 0; at < text.length(); at++) {
            out.writeUInt32NoTag(text.charAt(at));
        }
    }

    private static String readText(CodedInputStream in) throws IOException {
        char[] text = new char[in.readUInt32()];
        for (int at = 0; at < text.length; at++) {
            text[at] = (char) in.readUInt32();
        }
        return new String(text);
    }
}
