package dev.dwell.agent.call;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names an HTTP request or call without the ids, parameters and query that its address holds. */
public final class PathTemplate {
    private static final int MAX_SEGMENTS = 8;
    private static final int MAX_WORD = 20;
    private static final int MAX_SEGMENT = 48;
    private static final Set<String> METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE", "CONNECT", "QUERY");

    private PathTemplate() {}

    /** A client chooses the method's text, so any but the standard ones is {@code OTHER}. */
    public static String method(@Nullable String method) {
        return method != null && METHODS.contains(method) ? method : "OTHER";
    }

    /** A segment stays only if it is made of plain words, or is a version such as {@code v2}. */
    public static String of(@Nullable String path) {
        String text = path == null ? "" : path;
        int end = indexOfAny(text, "?#", 0, text.length());
        StringBuilder template = new StringBuilder();
        int segments = 0;
        for (int start = 0; start < end; ) {
            int next = indexOfAny(text, "/", start, end);
            int stop = indexOfAny(text, ";", start, next);
            if (stop > start && ++segments > MAX_SEGMENTS) {
                return template.append("/…").toString();
            } else if (stop > start) {
                String segment = text.substring(start, stop);
                template.append('/').append(isVersion(segment) || isWords(segment) ? segment : "{id}");
            }
            start = next + 1;
        }
        return template.length() == 0 ? "/" : template.toString();
    }

    /** A framework's route without the patterns of its variables: {@code /a/{id:[0-9]{3}}} is {@code /a/{id}}. */
    public static String ofRoute(String route) {
        StringBuilder plain = new StringBuilder("/");
        int depth = 0;
        boolean inPattern = false;
        for (int i = 0; i < route.length(); i++) {
            char c = route.charAt(i);
            depth += c == '{' ? 1 : c == '}' ? -1 : 0;
            inPattern = depth > 0 && (inPattern || c == ':');
            boolean doubled = c == '/' && plain.charAt(plain.length() - 1) == '/';
            if (!inPattern && !doubled && c != ' ') {
                plain.append(c);
            }
        }
        boolean trailing = plain.length() > 1 && plain.charAt(plain.length() - 1) == '/';
        return plain.substring(0, plain.length() - (trailing ? 1 : 0));
    }

    private static int indexOfAny(String text, String wanted, int from, int to) {
        int at = from;
        while (at < to && wanted.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }

    private static boolean isVersion(String segment) {
        return segment.length() >= 2
                && segment.length() <= 3
                && segment.charAt(0) == 'v'
                && Character.isDigit(segment.charAt(1))
                && Character.isDigit(segment.charAt(segment.length() - 1));
    }

    /** Tokens of letters alone are long, or hexadecimal, or have many capitals. */
    private static boolean isWords(String segment) {
        int wordLength = 0;
        int capitals = 0;
        boolean hexadecimal = true;
        for (int i = 0; i < segment.length(); i++) {
            char c = segment.charAt(i);
            boolean capital = c >= 'A' && c <= 'Z';
            boolean separator = c == '-' || c == '_' || c == '.';
            wordLength = separator || capital ? 0 : wordLength + 1;
            capitals += capital ? 1 : 0;
            hexadecimal &= Character.digit(c, 16) >= 0;
            if (!(capital || separator || (c >= 'a' && c <= 'z')) || wordLength > MAX_WORD) {
                return false;
            }
        }
        return segment.length() <= MAX_SEGMENT
                && capitals <= 1 + segment.length() / 5
                && !(hexadecimal && segment.length() >= 8);
    }
}
