package dev.dwell.cli.remote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Inline;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;

/** Reads the API's JSON back into the records that it was written from. */
public final class ApiJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .addModule(new SimpleModule().addDeserializer(Instant.class, new JsonDeserializer<Instant>() {
                @Override
                public Instant deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                    return Instant.parse(parser.getText());
                }
            }))
            .build();

    private ApiJson() {}

    public static <T> T read(byte[] body, Class<T> result) {
        try {
            JsonNode tree = MAPPER.readTree(body);
            for (RecordComponent component :
                    result.isRecord() ? result.getRecordComponents() : new RecordComponent[0]) {
                if (component.isAnnotationPresent(Inline.class) && tree instanceof ObjectNode object) {
                    object.set(component.getName(), object.deepCopy());
                }
            }
            return MAPPER.treeToValue(tree, result);
        } catch (IOException e) {
            throw new BadInputException("the server's answer is not what Dwell's API gives", e);
        }
    }

    static String error(byte[] body) {
        String otherwise = "it does not seem to be a Dwell server";
        try {
            return MAPPER.readTree(body).path("error").asText(otherwise);
        } catch (IOException e) {
            return otherwise;
        }
    }
}
