package dev.dwell.core.call;

import dev.dwell.core.Units;
import org.jspecify.annotations.Nullable;

/** Calls and their callers as sentences and tables name them. */
public final class CallText {
    private static final String SELECT = "select ";
    private static final String FROM = " from ";
    private static final int MAX_SELECT_LIST = 20;
    private static final int MAX_LENGTH = 120;

    private CallText() {}

    /** Without a long select list, and then without its middle if need be: a statement's table and condition tell most. */
    public static String shortName(String name) {
        int from = name.regionMatches(true, 0, SELECT, 0, SELECT.length()) ? outermostFrom(name) : -1;
        String text = from > SELECT.length() + MAX_SELECT_LIST
                ? name.substring(0, SELECT.length()) + "…" + name.substring(from)
                : name;
        if (text.codePointCount(0, text.length()) <= MAX_LENGTH) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, MAX_LENGTH / 2)) + "…"
                + text.substring(text.offsetByCodePoints(text.length(), 1 - MAX_LENGTH / 2));
    }

    private static int outermostFrom(String statement) {
        int depth = 0;
        for (int at = 0; at < statement.length(); at++) {
            char letter = statement.charAt(at);
            depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
            if (depth == 0 && statement.regionMatches(true, at, FROM, 0, FROM.length())) {
                return at;
            }
        }
        return -1;
    }

    public static String quoted(String name) {
        return "`" + shortName(name) + "`";
    }

    /** Such as "376 × ", and nothing for a single call. */
    public static String times(long count) {
        return count == 1 ? "" : Units.count(count) + " × ";
    }

    /** {@code com.acme.Owners.show:88} without its package. */
    public static String shortCaller(String caller) {
        return caller.substring(caller.lastIndexOf('.', caller.lastIndexOf('.') - 1) + 1);
    }

    /** Such as ", from Owners.show:88", and nothing for an unknown caller. */
    public static String from(@Nullable String caller) {
        return caller == null ? "" : ", from " + shortCaller(caller);
    }

    public static String noun(String kind) {
        return kind.equals(CallTotal.SQL) ? "statement" : "call";
    }

    /** Completes "it waited for ...". */
    public static String rowLock(@Nullable String holder) {
        return holder == null ? "what was most likely a row lock" : "a row lock held by " + holder;
    }
}
