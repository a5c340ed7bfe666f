package dev.dwell.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dwell.core.Inline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record is an object of its components, an enum its name in lower case, an instant RFC 3339, and a number that is not
 * finite null. This is all that results need, and it starts far sooner than a data-binding library.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    public static String text(Object value) {
        return new String(bytes(value), UTF_8);
    }

    public static byte[] bytes(Object value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Leaves the stream open. */
    public static void write(Object value, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            write(value, json);
        }
    }

    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Number number) {
            writeNumber(number, json);
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Enum<?> constant) {
            json.writeString(constant.name().toLowerCase(Locale.ROOT));
        } else if (value instanceof int[] numbers) {
            json.writeArray(numbers, 0, numbers.length);
        } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> || value instanceof Record) {
            json.writeStartObject();
            writeFields(value, json);
            json.writeEndObject();
        } else {
            json.writeString(value.toString());
        }
    }

    private static void writeFields(Object value, JsonGenerator json) throws IOException {
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(String.valueOf(entry.getKey()));
                write(entry.getValue(), json);
            }
            return;
        }
        for (RecordComponent component : COMPONENTS.get(value.getClass())) {
            Object field;
            try {
                field = component.getAccessor().invoke(value);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            if (field instanceof Record && component.isAnnotationPresent(Inline.class)) {
                writeFields(field, json);
            } else {
                json.writeFieldName(component.getName());
                write(field, json);
            }
        }
    }

    private static void writeNumber(Number number, JsonGenerator json) throws IOException {
        double real = number.doubleValue();
        if (number instanceof BigDecimal exact) {
            json.writeNumber(exact.toPlainString());
        } else if (!Double.isFinite(real)) {
            json.writeNull();
        } else if (number instanceof Long || (real == Math.rint(real) && Math.abs(real) < 1e15)) {
            json.writeNumber(number.longValue());
        } else {
            json.writeNumber(real);
        }
    }

    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            RecordComponent[] components = type.getRecordComponents();
            for (RecordComponent component : components) {
                component.getAccessor().setAccessible(true);
            }
            return components;
        }
    };
}
