package dev.dwell.server.query;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import dev.dwell.core.query.Question;
import dev.dwell.server.source.Removal;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.source.Stores;
import dev.dwell.server.store.NewGapException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The questions that the API answers, by route. Each answer is a record that serialises as its JSON. */
public final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Stores stores;
    private final boolean files;
    private final Map<String, BiFunction<StoreSource, Question, Object>> routes = new LinkedHashMap<>();

    /** @param files the store holds files to look at, so the range is by default all of it and not the last hour */
    public Answers(Stores stores, boolean files) {
        this.stores = stores;
        this.files = files;
        Report.ALL.forEach(report -> routes.put(report.path(), report::of));
        routes.put(Report.RESOURCES.path(), Resources::of);
        routes.put("services", Services::of);
        routes.put("agents", Agents::of);
        routes.put("timeline", Timeline::of);
        routes.put("timeline/threads", ThreadTimeline::of);
        routes.put("latency", Latency::of);
        routes.put("export", Download::of);
    }

    /** Paths under {@code /api/v1/}. A name in braces is passed as a parameter. */
    public Set<String> routes() {
        return routes.keySet();
    }

    public Object answer(String route, Map<String, List<String>> parameters) {
        Question question = Question.of(withRootAsList(parameters), stores.clock());
        // This ends, because each new gap takes a file out of the store.
        while (true) {
            try {
                return Objects.requireNonNull(routes.get(route), route).apply(new StoreSource(stores, files), question);
            } catch (NewGapException e) {
                LOG.debug("Asking again without a damaged file", e);
            }
        }
    }

    public Removal remove(Map<String, List<String>> parameters) {
        Question question = Question.of(parameters, stores.clock());
        return Removal.of(stores, question.require("service"), question.require("instance"));
    }

    private static Map<String, List<String>> withRootAsList(Map<String, List<String>> parameters) {
        List<String> given = parameters.getOrDefault("root", List.of(""));
        String last = given.get(given.size() - 1);
        try {
            String[] root = JSON.readValue(last.isEmpty() ? "[]" : last, String[].class);
            if (root == null || Arrays.asList(root).contains(null)) {
                throw new IOException("null is no name");
            }
            Map<String, List<String>> changed = new HashMap<>(parameters);
            changed.put("root", List.of(root));
            return changed;
        } catch (IOException e) {
            throw new BadInputException("'root' must be a JSON array of frame names", e);
        }
    }
}
