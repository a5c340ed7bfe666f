package dev.dwell.formats;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Shorthand for making and looking at profiles in tests. */
public final class Profiles {
    private Profiles() {}

    public static Query query(String... pairs) {
        Map<String, List<String>> options = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            options.put(pairs[i], List.of(pairs[i + 1]));
        }
        return Query.parse(options, Clock.systemUTC());
    }

    public static Profile read(byte[] data) {
        return Recordings.read(data, ReadOptions.SUMS).select(Query.ALL);
    }

    public static Top top(Profile profile) {
        return Top.of(profile, Query.ALL.withLimit(0), Grouping.METHOD, Top.Order.SELF);
    }

    public static List<String> codes(Profile profile) {
        return Trust.notesOn(profile).stream().map(Note::code).toList();
    }

    /** Weight by stack, root first. */
    public static Map<List<String>, Long> stacks(Profile profile) {
        Map<List<String>, Long> stacks = new HashMap<>();
        for (int row = 0; row < profile.size(); row++) {
            List<String> names = new ArrayList<>(profile.stacks().leafFirst(profile.stack(row)).stream()
                    .map(Frame::name)
                    .toList());
            Collections.reverse(names);
            stacks.merge(names, profile.weight(row), Long::sum);
        }
        return stacks;
    }

    public static byte[] export(Profile profile, Export format) {
        var out = new ByteArrayOutputStream();
        try {
            format.write(profile, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    public static byte[] gzip(byte[] data) throws IOException {
        var out = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(out)) {
            gzip.write(data);
        }
        return out.toByteArray();
    }

    public static Profile random(long seed) {
        var random = new Random(seed);
        List<Frame> frames = List.of(
                Frame.java("a.B.run"),
                Frame.java("a.B.<init>"),
                new Frame("a.C.größe", 12, Frame.Kind.JAVA),
                Frame.LOST,
                new Frame("std::vector<int, x>::at(long) const", 0, Frame.Kind.NATIVE),
                new Frame("schedule", 0, Frame.Kind.KERNEL));
        var profile = ProfileBuilder.summing(new Signal("cpu", Units.NANOSECONDS, "test"), new Stacks.Builder());
        for (int rows = 1 + random.nextInt(30); rows > 0; rows--) {
            List<Frame> stack = random.ints(2 + random.nextInt(8), 0, frames.size())
                    .mapToObj(frames::get)
                    .toList();
            var context = new Context(
                    "thread " + random.nextInt(3),
                    "",
                    "",
                    "GET /" + random.nextInt(2),
                    "",
                    Map.of("request", "own", "k", "v" + random.nextInt(2)));
            profile.add(stack, context, 1 + (random.nextLong() >>> (10 + random.nextInt(54))), 1 + random.nextInt(9));
        }
        return profile.build();
    }
}
