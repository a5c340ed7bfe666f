package dev.dwell.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.dwell.formats.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.MathContext;
import java.util.Map;
import java.util.Set;

/** An answer as JSON that fits a model's context. Lists are sorted by weight, so they are cut at the end; notes are never cut. */
final class ShortJson {
    static final int MAX_CHARS = 16_000;

    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final MathContext DIGITS = new MathContext(4);
    private static final int MAX_TEXT = 1000;
    private static final int MAX_DEPTH = 8;

    /** What only a chart or a tree on a page can use. */
    private static final Set<String> DRAWN = Set.of("series", "histogram", "timeline", "tree", "flame");

    private ShortJson() {}

    static String of(Object answer, int limit) {
        try {
            JsonNode whole = MAPPER.readTree(Json.bytes(answer));
            for (int entries = limit; ; entries = entries * 2 / 3) {
                String text = shorten(whole, entries, 0).toString();
                if (text.length() <= MAX_CHARS || entries <= 1) {
                    return text;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode shorten(JsonNode node, int entries, int depth) {
        if (node.isContainerNode() && depth > MAX_DEPTH) {
            return TextNode.valueOf("...");
        }
        if (node.isObject()) {
            ObjectNode shown = MAPPER.createObjectNode();
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                if (!field.getValue().isNull() && !DRAWN.contains(field.getKey())) {
                    shown.set(
                            field.getKey(),
                            field.getKey().equals("notes")
                                    ? field.getValue()
                                    : shorten(field.getValue(), entries, depth + 1));
                }
            }
            return shown;
        }
        if (node.isArray()) {
            ArrayNode shown = MAPPER.createArrayNode();
            for (int at = 0; at < Math.min(entries, node.size()); at++) {
                shown.add(shorten(node.get(at), entries, depth + 1));
            }
            return node.size() > entries ? shown.add("... and " + (node.size() - entries) + " more") : shown;
        }
        if (node.isFloatingPointNumber()) {
            return DoubleNode.valueOf(node.decimalValue().round(DIGITS).doubleValue());
        }
        return node.asText().length() > MAX_TEXT
                ? TextNode.valueOf(node.asText().substring(0, MAX_TEXT) + "...")
                : node;
    }
}
