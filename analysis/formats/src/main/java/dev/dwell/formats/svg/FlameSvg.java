package dev.dwell.formats.svg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.report.Flame;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Draws a flame graph with its root at the top. Boxes narrower than a fraction of a pixel are left out. */
public final class FlameSvg {
    private static final int WIDTH = 1200;
    private static final int MARGIN = 10;
    private static final int ROW = 17;
    private static final int TOP = 50;
    private static final double LEAST_WIDTH = 0.2;
    private static final double LETTER_WIDTH = 6.7;

    /** One for each {@link AppFrames.Origin}, in its order. They stay apart under colour blindness. */
    private static final List<String> COLOURS =
            List.of("#f5b942", "#8fd0bd", "#9cc7ee", "#e8a9cb", "#e69566", "#cfcfcf");

    private FlameSvg() {}

    public static void write(Flame flame, String title, OutputStream stream) throws IOException {
        StringBuilder boxes = new StringBuilder();
        double total = flame.weight().get(0).doubleValue();
        double[] left = new double[Arrays.stream(flame.depth()).max().orElse(0) + 2];
        int rows = 1;
        for (int node = 0; node < flame.depth().length; node++) {
            int depth = flame.depth()[node];
            double width = total == 0 ? 0 : flame.weight().get(node).doubleValue() / total * (WIDTH - 2 * MARGIN);
            left[depth + 1] = left[depth];
            if (width >= LEAST_WIDTH) {
                box(boxes, flame, node, MARGIN + left[depth], width);
                rows = Math.max(rows, depth + 1);
            }
            left[depth] += width;
        }
        int height = TOP + (rows + 1 + flame.notes().size()) * ROW;
        Writer out = new OutputStreamWriter(stream, UTF_8);
        out.write(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + WIDTH
                        + "\" height=\"" + height + "\" viewBox=\"0 0 " + WIDTH + " " + height
                        + "\" font-family=\"monospace\" font-size=\"11\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
        out.write(text(
                MARGIN,
                18,
                title + ": " + flame.type() + ", " + amount(flame, total)
                        + (flame.per() == null ? "" : " per " + flame.per()) + ", from "
                        + flame.trust().sourceOf(flame.event())));
        out.write(
                flame.before() == null
                        ? legend()
                        : text(MARGIN, 38, "Widths are the later profile's. Red grew, blue shrank."));
        out.append(boxes);
        for (int i = 0; i < flame.notes().size(); i++) {
            out.write(text(
                    MARGIN,
                    TOP + (rows + 1 + i) * ROW,
                    "Note: " + flame.notes().get(i).message()));
        }
        out.write("</svg>\n");
        out.flush();
    }

    private static String legend() {
        StringBuilder legend = new StringBuilder();
        for (AppFrames.Origin origin : AppFrames.Origin.values()) {
            int x = MARGIN + origin.ordinal() * 95;
            legend.append("<rect x=\"" + x + "\" y=\"29\" width=\"10\" height=\"10\" fill=\""
                    + COLOURS.get(origin.ordinal()) + "\"/>");
            legend.append(text(x + 14, 38, origin.name().toLowerCase(Locale.ROOT)));
        }
        return legend.toString();
    }

    private static void box(StringBuilder out, Flame flame, int node, double x, double width) {
        String name = flame.names().get(flame.name()[node]);
        double weight = flame.weight().get(node).doubleValue();
        String tip = name + ": " + amount(flame, weight) + ", "
                + Units.percent(weight / flame.weight().get(0).doubleValue());
        String colour = COLOURS.get(flame.kinds().get(flame.name()[node]).ordinal());
        if (flame.before() != null) {
            double before = flame.before().get(node).doubleValue();
            String pale = HexFormat.of()
                    .toHexDigits((byte) (235 - 140 * Math.abs(weight - before) / Math.max(weight, before)));
            colour = weight > before ? "#eb" + pale + pale : "#" + pale + pale + "eb";
            tip += ", was " + amount(flame, before);
        }
        int y = TOP + flame.depth()[node] * ROW;
        out.append("<g><title>" + escape(tip) + "</title><rect x=\"" + Units.fixed(x, 1) + "\" y=\"" + y + "\" width=\""
                + Units.fixed(width, 1) + "\" height=\"" + (ROW - 1) + "\" fill=\"" + colour
                + "\" stroke=\"#fff\" stroke-width=\"0.4\"/>");
        int letters = (int) ((width - 6) / LETTER_WIDTH);
        if (letters >= 4) {
            out.append(text(
                    x + 3,
                    y + 12,
                    name.length() <= letters ? name : "…" + name.substring(name.length() - letters + 1)));
        }
        out.append("</g>\n");
    }

    private static String amount(Flame flame, double weight) {
        return "share".equals(flame.per()) ? Units.percent(weight) : Units.format(weight, flame.unit());
    }

    private static String text(double x, int y, String text) {
        return "<text x=\"" + Units.fixed(x, 1) + "\" y=\"" + y + "\">" + escape(text) + "</text>";
    }

    /** XML cannot hold control characters or half of a surrogate pair at all. */
    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\p{Cntrl}\\p{Cs}\\x{FFFE}\\x{FFFF}]", "?");
    }
}
