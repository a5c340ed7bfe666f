package dev.dwell.agent.call;

import dev.dwell.protocol.Protocol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement without its literals and comments, and with its lists folded. The database's dialect is not known, so
 * wherever dialects disagree on where a literal ends, the rest of the statement is left out.
 */
final class SqlText {
    private static final String CUT = "…";
    private static final int MAX_READ = 1 << 16;
    private static final int MAX_NESTING = 64;
    private static final Set<String> STRING_PREFIXES = Set.of("e", "n", "x", "b", "q", "nq");
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "into", "update", "table");

    private final String sql;
    private final int end;
    private final StringBuilder out = new StringBuilder();
    private final Deque<Group> groups = new ArrayDeque<>();
    private int at;

    /** The last token in lower case if it was a word, else empty. */
    private String word = "";

    private boolean cut;

    private SqlText(String sql) {
        this.sql = sql;
        this.end = Math.min(sql.length(), MAX_READ);
    }

    static String withoutLiterals(String sql) {
        return new SqlText(sql).read();
    }

    private String read() {
        while (at < end && !cut) {
            token(sql.charAt(at));
        }
        String text = out.toString().strip();
        return shortened(cut || end < sql.length() ? (text + " " + CUT).strip() : text);
    }

    private void token(char c) {
        if (Character.isWhitespace(c)) {
            at++;
            space();
        } else if (c == '-' && peek(1) == '-') {
            lineComment(Character.isWhitespace(peek(2)));
        } else if (c == '/' && peek(1) == '/') {
            lineComment(false);
        } else if (c == '#' && peek(1) != '>' && !BEFORE_TABLE.contains(word)) {
            lineComment(false);
        } else if (c == '/' && peek(1) == '*') {
            blockComment();
        } else if (c == '\'') {
            string(false);
        } else if (c == '"' || c == '`') {
            quotedName(c);
        } else if (c == '$') {
            dollar();
        } else if (startsNumber(c)) {
            number();
        } else if (Character.isLetter(c) || c == '_') {
            word();
        } else {
            punctuation(c);
        }
    }

    /** One that is a comment only in some dialects may hide the start of a literal in the others. */
    private void lineComment(boolean inEveryDialect) {
        for (; at < end && sql.charAt(at) != '\n'; at++) {
            cut |= !inEveryDialect && "'\"$".indexOf(sql.charAt(at)) >= 0;
        }
        space();
    }

    /** Comments nest in some dialects only. */
    private void blockComment() {
        int close = sql.indexOf("*/", at + 2);
        int inner = sql.indexOf("/*", at + 2);
        cut = close < 0 || (inner >= 0 && inner < close);
        at = close + 2;
        space();
    }

    private void string(boolean backslashEscapes) {
        at = endOfQuoted('\'', backslashEscapes);
        // Letters straight after a literal mean that the quote before them opened one.
        cut |= Character.isLetterOrDigit(peek(0));
        placeholder();
    }

    /** Only some dialects let a backslash escape a quote. */
    private int endOfQuoted(char quote, boolean backslashEscapes) {
        for (int i = at + 1; i < end; i++) {
            char c = sql.charAt(i);
            if (c == '\\' && charAt(i + 1) == quote && !backslashEscapes) {
                break;
            } else if (c == '\\' || (c == quote && charAt(i + 1) == quote)) {
                i++;
            } else if (c == quote) {
                return i + 1;
            }
        }
        cut = true;
        return end;
    }

    /** Double quotes hold a literal in MySQL and SQLite, so their text stays only where no literal can stand. */
    private void quotedName(char quote) {
        int after = endOfQuoted(quote, false);
        boolean name = quote == '`'
                || peek(-1) == '.'
                || charAt(after) == '.'
                || BEFORE_TABLE.contains(word)
                || sql.startsWith("=?", after)
                || sql.startsWith(" = ?", after);
        for (int i = at + 1; name && i < after - 1; i++) {
            name = isWordPart(sql.charAt(i));
        }
        if (name && !cut) {
            out.append(sql, at, after);
            word = "";
        } else {
            placeholder();
        }
        at = after;
    }

    /** A parameter such as {@code $1}, or a literal such as {@code $tag$text$tag$}. */
    private void dollar() {
        int tagEnd = at + 1;
        while (charAt(tagEnd) != '$' && isWordPart(charAt(tagEnd))) {
            tagEnd++;
        }
        if (charAt(tagEnd) == '$') {
            skipPast(sql.substring(at, tagEnd + 1), tagEnd + 1);
        } else {
            at = tagEnd;
        }
        placeholder();
    }

    private void skipPast(String closer, int from) {
        int close = sql.indexOf(closer, from);
        cut = close < 0;
        at = cut ? end : close + closer.length();
    }

    private boolean startsNumber(char c) {
        if (c == '-' || c == '+') {
            return Character.isDigit(peek(1)) && "(,[=<>".indexOf(lastWritten()) >= 0;
        }
        return Character.isDigit(c) || (c == '.' && Character.isDigit(peek(1)));
    }

    private void number() {
        at++;
        while (Character.isLetterOrDigit(peek(0))
                || peek(0) == '.'
                || peek(0) == '_'
                || ((peek(0) == '-' || peek(0) == '+')
                        && Character.toLowerCase(peek(-1)) == 'e'
                        && Character.isDigit(peek(1)))) {
            at++;
        }
        placeholder();
    }

    private void word() {
        int start = at;
        while (isWordPart(peek(0))) {
            at++;
        }
        word = sql.substring(start, at).toLowerCase(Locale.ROOT);
        if (peek(0) == '\'' && STRING_PREFIXES.contains(word)) {
            prefixedString();
        } else if (word.equals("true") || word.equals("false")) {
            placeholder();
        } else {
            out.append(sql, start, at);
            // Oracle takes a password without quotes.
            cut = word.equals("identified");
        }
    }

    /** Oracle's {@code q'[text]'} chooses its own delimiter. */
    private void prefixedString() {
        if (word.endsWith("q")) {
            int pair = "[({<".indexOf(peek(1));
            skipPast((pair < 0 ? peek(1) : "])}>".charAt(pair)) + "'", at + 2);
            placeholder();
        } else {
            string(word.equals("e"));
        }
    }

    private void punctuation(char c) {
        at++;
        Group group = groups.peek();
        if (c == '(' || c == '[') {
            boolean list = word.equals("in") || word.equals("array");
            out.append(c);
            groups.push(new Group(list, out.length()));
            cut = groups.size() > MAX_NESTING;
        } else if (group != null && (c == ')' || c == ']')) {
            foldItem(group);
            out.append(c);
            groups.pop();
            if (groups.isEmpty()) {
                foldRow(group);
            }
        } else if (group != null && c == ',') {
            foldItem(group);
            out.append(c);
            group.itemStart = out.length();
        } else {
            out.append(c);
        }
        word = "";
    }

    /** Drops a list's item that is the same as the one before it. */
    private void foldItem(Group group) {
        if (group.isList) {
            String item = out.substring(group.itemStart).strip();
            if (item.equals(group.lastItem)) {
                out.setLength(group.itemStart - 1);
            }
            group.lastItem = item;
        }
    }

    /** Drops a row of {@code values} that is the same as the one before it. */
    private void foldRow(Group group) {
        int open = group.start - 1;
        int comma = open > 0 && out.charAt(open - 1) == ' ' ? open - 2 : open - 1;
        int length = out.length() - open;
        if (comma >= length
                && out.charAt(comma) == ','
                && out.substring(open).equals(out.substring(comma - length, comma))) {
            out.setLength(comma);
        }
    }

    private void placeholder() {
        out.append('?');
        word = "";
    }

    private void space() {
        if (out.length() > 0 && out.charAt(out.length() - 1) != ' ') {
            out.append(' ');
        }
    }

    private char lastWritten() {
        int last = out.length() - (out.length() > 0 && out.charAt(out.length() - 1) == ' ' ? 2 : 1);
        return last < 0 ? '(' : out.charAt(last);
    }

    private char peek(int ahead) {
        return charAt(at + ahead);
    }

    private char charAt(int index) {
        return index >= 0 && index < end ? sql.charAt(index) : '\0';
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }

    /** An ORM's list of columns says least, so it goes first. */
    private static String shortened(String text) {
        if (text.length() <= Protocol.MAX_NAME_LENGTH) {
            return text;
        }
        int from = Math.max(text.indexOf(" from "), text.indexOf(" FROM "));
        String brief = from > 0 && text.regionMatches(true, 0, "select ", 0, "select ".length())
                ? text.substring(0, "select ".length()) + CUT + text.substring(from)
                : text;
        return brief.length() <= Protocol.MAX_NAME_LENGTH
                ? brief
                : brief.substring(0, Protocol.MAX_NAME_LENGTH - CUT.length()) + CUT;
    }

    /** An open bracket. Its positions are in the output. */
    private static final class Group {
        final boolean isList;
        final int start;
        int itemStart;

        @Nullable
        String lastItem;

        Group(boolean isList, int start) {
            this.isList = isList;
            this.start = start;
            this.itemStart = start;
        }
    }
}
