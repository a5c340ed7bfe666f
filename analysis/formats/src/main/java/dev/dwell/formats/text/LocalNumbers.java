package dev.dwell.formats.text;

/** Numbers as any locale writes them. */
public final class LocalNumbers {
    /** Digits, with any of the marks that group them or set off decimals. */
    public static final String PATTERN = "\\d[\\d.,'\u2019\u00a0\u202f]{0,40}(?: \\d{3}(?![\\d])[\\d.,]{0,10}){0,6}";

    private LocalNumbers() {}

    /** For an amount that is written with decimals: its last point or comma sets them off. */
    public static double decimal(String text) {
        int mark = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
        return mark < 0
                ? Double.parseDouble(digits(text))
                : Double.parseDouble(digits(text.substring(0, mark)) + "."
                        + digits(text.substring(mark)).substring(1));
    }

    /** For a count: a point or comma before three digits groups them. */
    public static double count(String text) {
        int mark = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
        return mark < 0 || text.length() - mark == 4 ? Double.parseDouble(digits(text)) : decimal(text);
    }

    private static String digits(String text) {
        return "0" + text.replaceAll("\\D", "");
    }
}
