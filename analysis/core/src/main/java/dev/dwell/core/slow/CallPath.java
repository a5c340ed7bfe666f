package dev.dwell.core.slow;

import dev.dwell.core.profile.Frame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stack as its leaf and the path to its caller, so that stacks share their callers. Null is the empty stack. */
public final class CallPath {
    private final @Nullable CallPath caller;
    private final Site site;

    /** {@link Activity}'s reading of this stack, or 0 before the first. Thousands of snapshots share a few stacks. */
    int activity;

    /**
     * One frame of a snapshot.
     *
     * @param name the normalised class and method, or a bracketed remark
     * @param line as in {@link StackTraceElement}: negative if unknown, -2 for a native method
     */
    public record Site(String name, String file, int line) {
        public static Site remark(String text) {
            return new Site(text, "", -1);
        }

        public boolean isNative() {
            return line == -2;
        }

        public Frame frame() {
            return name.startsWith("[") ? Frame.synthetic(name) : new Frame(name, Math.max(line, 0), Frame.Kind.JAVA);
        }

        /** Such as {@code com.acme.Owners.show:88}. */
        public String nameAndLine() {
            return line > 0 ? name + ":" + line : name;
        }

        /** The inverse of {@link #nameAndLine}. */
        public static Site parse(String text) {
            int colon = text.lastIndexOf(':');
            return colon > 0 && text.substring(colon + 1).matches("\\d{1,9}")
                    ? new Site(text.substring(0, colon), "", Integer.parseInt(text.substring(colon + 1)))
                    : new Site(text, "", -1);
        }

        /** The line that a Java stack trace has for this frame. */
        public String traceLine() {
            String place = isNative()
                    ? "Native Method"
                    : file.isEmpty() ? "Unknown Source" : line > 0 ? file + ":" + line : file;
            return "at " + name + "(" + place + ")";
        }
    }

    public CallPath(@Nullable CallPath caller, Site site) {
        this.caller = caller;
        this.site = site;
    }

    public @Nullable CallPath caller() {
        return caller;
    }

    public Site site() {
        return site;
    }

    public static List<Site> leafFirst(@Nullable CallPath path) {
        List<Site> sites = new ArrayList<>();
        for (CallPath at = path; at != null; at = at.caller) {
            sites.add(at.site);
        }
        return sites;
    }

    public static List<Site> rootFirst(@Nullable CallPath path) {
        List<Site> sites = leafFirst(path);
        Collections.reverse(sites);
        return sites;
    }

    public static List<String> names(@Nullable CallPath path) {
        return leafFirst(path).stream().map(Site::name).toList();
    }

    /** The part of a stack that ends at the frame nearest its leaf that passes the test; null if none does. */
    public static @Nullable CallPath nearest(@Nullable CallPath path, Predicate<Site> test) {
        CallPath at = path;
        while (at != null && !test.test(at.site)) {
            at = at.caller;
        }
        return at;
    }
}
