package dev.dwell.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Aligned columns. A heading that starts with {@code >} makes a column of numbers, set to the right. */
public final class Table {
    private final boolean[] right;
    private final List<String[]> rows = new ArrayList<>();
    private final List<Terminal.Style> styles = new ArrayList<>();

    public Table(String... headings) {
        right = new boolean[headings.length];
        String[] titles = new String[headings.length];
        for (int column = 0; column < headings.length; column++) {
            right[column] = headings[column].startsWith(">");
            titles[column] = headings[column].substring(right[column] ? 1 : 0);
        }
        row(Terminal.Style.BOLD, titles);
    }

    public void row(String... cells) {
        row(Terminal.Style.PLAIN, cells);
    }

    public void row(Terminal.Style style, String... cells) {
        rows.add(cells);
        styles.add(style);
    }

    /** A cell for something that may not have been measured. */
    public static <T> String orDash(@Nullable T value, Function<T, String> format) {
        return value == null ? "-" : format.apply(value);
    }

    public void print(Terminal terminal) {
        int[] widths = new int[right.length];
        for (String[] row : rows) {
            for (int column = 0; column < row.length; column++) {
                widths[column] = Math.max(widths[column], row[column].length());
            }
        }
        for (int number = 0; number < rows.size(); number++) {
            StringBuilder line = new StringBuilder();
            String[] row = rows.get(number);
            for (int column = 0; column < row.length; column++) {
                String gap = !right[column] && column == row.length - 1
                        ? ""
                        : " ".repeat(widths[column] - row[column].length());
                line.append(column == 0 ? "" : "  ")
                        .append(right[column] ? gap : row[column])
                        .append(right[column] ? row[column] : gap);
            }
            terminal.line(line.toString().stripTrailing(), styles.get(number));
        }
    }
}
