package dev.dwell.formats.speedscope;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ForeignFrames;
import dev.dwell.formats.Interchange;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.text.TextInput;
import dev.dwell.formats.text.TextKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads speedscope's sampled and evented profiles. Each is taken as a thread. */
public final class SpeedscopeReader {
    /** Weights without a unit keep this many decimal places. */
    private static final int DECIMALS = 3;

    private final ReadOptions options;
    private final JsonNode file;
    private final Stacks.Builder stacks = new Stacks.Builder();
    private final Map<Signal, ProfileBuilder> profiles = new LinkedHashMap<>();
    private final int[] frames;

    private SpeedscopeReader(JsonNode file, ReadOptions options) {
        this.file = file;
        this.options = options;
        frames = file.at("/shared/frames")
                .valueStream()
                .mapToInt(frame -> stacks.frameId(ForeignFrames.parse(
                        frame.path("name").asText(Frame.UNKNOWN.name()),
                        options.lines().of(frame.path("line").asInt(), false))))
                .toArray();
    }

    public static Recording read(Bytes bytes, ReadOptions options) throws IOException {
        JsonNode file;
        try {
            file = new ObjectMapper()
                    .readTree(TextInput.reader(new ByteArrayInputStream(bytes.all(Interchange.MAX_BYTES / 4, "JSON"))));
        } catch (JsonProcessingException e) {
            throw new BadInputException("it is JSON that is cut or malformed", e);
        }
        if (!file.path("profiles").isArray()
                || !file.at("/shared/frames").isArray()
                || file.path("profiles").isEmpty()) {
            throw TextKind.JSON.isNot("a profile in speedscope's format");
        }
        options.requireNoRange("a speedscope file");
        return new SpeedscopeReader(file, options).read();
    }

    private Recording read() {
        for (JsonNode part : file.path("profiles")) {
            String unit = part.path("unit").asText().matches("bytes|(nano|micro|milli|)seconds")
                    ? part.path("unit").asText()
                    : Units.COUNT;
            ProfileBuilder profile = profiles.computeIfAbsent(
                    signal(part, unit), signal -> new ProfileBuilder(signal, stacks, options.timed()));
            int context = profile.contextId(
                    isOwn() ? Context.NONE : Context.ofThread(part.path("name").asText()));
            double factor = unit.equals(Units.COUNT)
                    ? Math.pow(10, profile.scaleTo(DECIMALS))
                    : (double) Interchange.weight(1, unit);
            if (part.path("type").asText().equals("evented")) {
                addEvents(part.path("events"), profile, context, factor);
            } else {
                addSamples(part, profile, context, factor);
            }
        }
        List<Profile> built =
                profiles.values().stream().map(ProfileBuilder::build).toList();
        return Recording.of(built, built.get(0).signal().type(), Map.of("format", "speedscope"), Provenance.UNKNOWN);
    }

    private boolean isOwn() {
        return file.path("exporter").asText().equals("dwell")
                && file.path("profiles").size() == 1;
    }

    /** The format does not say what was measured. Dwell names the profile for it, and py-spy samples only threads that run. */
    private Signal signal(JsonNode part, String unit) {
        boolean time = unit.endsWith("seconds");
        String type = isOwn()
                ? part.path("name").asText()
                : !time
                        ? (unit.equals(Units.BYTES) ? unit : "samples")
                        : file.path("exporter").asText().startsWith("py-spy") ? Signal.CPU : "time";
        return Interchange.signal(type, unit, "speedscope");
    }

    private void addSamples(JsonNode part, ProfileBuilder profile, int context, double factor) {
        JsonNode samples = part.path("samples");
        if (!samples.isArray() || samples.size() != part.path("weights").size()) {
            throw damaged("its samples and weights differ in number");
        }
        for (int at = 0; at < samples.size(); at++) {
            Interchange.checkFrames(samples.get(at).size(), 0);
            int node = Stacks.ROOT;
            for (JsonNode index : samples.get(at)) {
                node = stacks.child(node, frame(index));
            }
            profile.add(node, context, weight(part.path("weights").path(at).asDouble(), factor), 1, 0);
        }
    }

    /** The time between two events belongs to the frames that are open then. */
    private void addEvents(JsonNode events, ProfileBuilder profile, int context, double factor) {
        Deque<Integer> open = new ArrayDeque<>();
        double last = 0;
        for (JsonNode event : events) {
            double at = event.path("at").asDouble();
            if (!open.isEmpty() && at != last) {
                profile.add(open.peek(), context, weight(at - last, factor), 1, 0);
            }
            last = at;
            if (event.path("type").asText().equals("O")) {
                open.push(stacks.child(open.isEmpty() ? Stacks.ROOT : open.peek(), frame(event.path("frame"))));
                Interchange.checkFrames(open.size(), 0);
            } else if (open.poll() == null) {
                throw damaged("it closes a frame that is not open");
            }
        }
    }

    private int frame(JsonNode index) {
        if (!index.canConvertToExactIntegral()
                || !index.canConvertToInt()
                || index.asInt() < 0
                || index.asInt() >= frames.length) {
            throw damaged("it names a frame that is not there");
        }
        return frames[index.asInt()];
    }

    private static long weight(double value, double factor) {
        if (value < 0) {
            throw damaged("a weight is negative, or its events are out of order");
        }
        return Math.round(value * factor);
    }

    private static BadInputException damaged(String cause) {
        return new BadInputException("it is a damaged speedscope file: " + cause);
    }
}
