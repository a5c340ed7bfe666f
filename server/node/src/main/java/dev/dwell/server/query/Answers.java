package dev.dwell.server.query;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.BadInputException;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Calls;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Share;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.Endpoints;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RequestStats;
import dev.dwell.formats.Export;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.store.NewGapException;
import dev.dwell.server.store.SampleQuery.Dimension;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The questions that the API answers, by route. Each answer is a record that serialises as its JSON. */
public final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Questions questions;
    private final ProfileQueries profiles;
    private final RequestQueries requests;
    private final Map<String, Function<Question, Object>> routes = new LinkedHashMap<>();

    /** @param files the store holds files to look at, so the range is by default all of it and not the last hour */
    public Answers(Store store, Retention retention, boolean files) {
        questions = new Questions(store, retention, files);
        profiles = new ProfileQueries(store);
        requests = new RequestQueries(store);
        SlowRequests slow = new SlowRequests(store);
        routes.put("services", question -> Services.of(question, store, retention));
        routes.put("top", this::top);
        routes.put("flame", question -> flame(profiles.stacks(question), question));
        routes.put("timeline", question -> Timeline.of(questions.fitted(question), profiles, store));
        routes.put("share", this::share);
        routes.put("calls", this::calls);
        routes.put("diff", this::diff);
        routes.put("diff/flame", this::diffFlame);
        routes.put("export", this::export);
        routes.put("endpoints", question -> endpoints(question).withNotes(question.notes()));
        routes.put("slow-requests", question -> slow.list(anyTimeForTrace(question)));
        routes.put("slow-requests/flame", question -> flame(slow.merged(anyTimeForTrace(question)), question));
        routes.put(
                "slow-requests/{id}",
                question -> slow.one(questions.anyTime(question)).detail());
        routes.put(
                "slow-requests/{id}/records",
                question -> slow.one(questions.anyTime(question)).records());
        routes.put("resources", question -> new Readings(questions.fitted(question), store).resources());
        routes.put("findings", question -> new Findings(store, profiles, slow).of(questions.fitted(question)));
        routes.put("agents", question -> Agents.of(question, store));
    }

    /** Paths under {@code /api/v1/}. A name in braces is passed as a parameter. */
    public Set<String> routes() {
        return routes.keySet();
    }

    public Object answer(String route, Map<String, List<String>> parameters) {
        // This ends, because each new gap takes a file out of the store.
        while (true) {
            try {
                return Objects.requireNonNull(routes.get(route), route).apply(questions.parse(parameters));
            } catch (NewGapException e) {
                LOG.debug("Asking again without a damaged file", e);
            }
        }
    }

    private Question anyTimeForTrace(Question question) {
        return question.trace().isEmpty() ? question : questions.anyTime(question);
    }

    private Top top(Question question) {
        Grouping by = grouping(question);
        Top.Order order = Top.Order.parse(question.get("sort", "self"));
        ProfileQueries.Selected selected = profiles.select(question, dimensions(by), 1);
        return Top.of(selected.profile(), selected.query(), by, order);
    }

    private static Flame flame(ProfileQueries.Selected selected, Question question) {
        return Flame.of(selected.profile(), selected.query(), view(question));
    }

    private Share share(Question question) {
        NamePattern pattern =
                new NamePattern(question.get("regex").isEmpty() ? question.require("pattern") : question.get("regex"));
        ProfileQueries.Selected selected = profiles.stacks(question);
        return Share.of(selected.profile(), pattern, selected.query());
    }

    private Calls calls(Question question) {
        String frame = question.require("frame");
        ProfileQueries.Selected selected = profiles.stacks(question);
        return Calls.of(selected.profile(), frame::equals, selected.query());
    }

    private Diff diff(Question question) {
        Grouping by = grouping(question);
        Sides sides = sides(question, dimensions(by));
        return Diff.of(sides.before(), sides.after(), basis(question), sides.query(), by);
    }

    private Flame diffFlame(Question question) {
        Sides sides = sides(question, EnumSet.of(Dimension.STACK));
        return Diff.flame(sides.before(), sides.after(), basis(question), sides.query(), view(question));
    }

    private record Sides(Profile before, Profile after, Query query) {}

    private Sides sides(Question question, Set<Dimension> by) {
        Question base = questions.base(question);
        ProfileQueries.Selected after = profiles.select(question, by, 1);
        ProfileQueries.Selected before = profiles.select(
                base.query().type() != null || base.query().event() != null
                        ? base
                        : base.with(
                                base.query().withType(after.profile().signal().type())),
                by,
                1);
        Diff.requireSamples(before.profile(), after.profile());
        Profile earlier = profiles.withWorkDone(before, base);
        Profile later = profiles.withWorkDone(after, question);
        String ops = question.get("ops");
        if (!ops.isEmpty()) {
            if (!ops.matches("[1-9]\\d{0,17},[1-9]\\d{0,17}")) {
                throw new BadInputException("'ops' must be the two sides' numbers of operations, such as 1000,1200");
            }
            earlier = earlier.with(earlier.provenance().withOperations(Long.parseLong(ops.split(",")[0])));
            later = later.with(later.provenance().withOperations(Long.parseLong(ops.split(",")[1])));
        }
        return new Sides(earlier, later, after.query());
    }

    private Download export(Question question) {
        Export format = Export.parse(question.get("format", "pprof"));
        Set<Dimension> by = question.flag("contexts")
                ? EnumSet.of(Dimension.STACK, Dimension.THREAD, Dimension.STATE, Dimension.CLASS, Dimension.REQUEST)
                : EnumSet.of(Dimension.STACK);
        Profile profile = profiles.withWorkDone(profiles.select(question, by, 1), question);
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                // Text formats repeat every caller, so they can be far larger than the profile.
                SampleSums.checkRoom((count + (long) length) / 30);
                super.write(bytes, offset, length);
            }
        };
        try {
            format.write(profile, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String name = (question.service() + "-" + profile.signal().type()).replaceAll("[^\\w.-]", "_");
        return new Download(format.mediaType(), name + format.extensions().get(0), out.toByteArray());
    }

    private Endpoints endpoints(Question question) {
        List<RequestStats> counts = requests.endpoints(question);
        String request = question.query().request();
        Counted counted = requests.counted(question, counts);
        if (counted == null) {
            return new Endpoints(List.of(), List.of(RequestQueries.NOT_BY_LABEL));
        }
        HookReport hooks = counted.hooks();
        if (question.get("costs").equals("false")) {
            return Endpoints.of(counts, request, hooks, null, null);
        }
        Question all = question.with(Query.ALL);
        Function<String, Profile> cost =
                type -> profiles.select(all.with(Query.ALL.withType(type)), EnumSet.of(Dimension.REQUEST), 1)
                        .profile();
        return Endpoints.of(counts, request, hooks, cost.apply(Signal.CPU), cost.apply(Signal.ALLOC));
    }

    private static Grouping grouping(Question question) {
        return Grouping.parse(question.get("by", "method"));
    }

    private static Set<Dimension> dimensions(Grouping by) {
        return switch (by) {
            case THREAD -> EnumSet.of(Dimension.STACK, Dimension.THREAD);
            case STATE -> EnumSet.of(Dimension.STACK, Dimension.STATE);
            case REQUEST -> EnumSet.of(Dimension.STACK, Dimension.REQUEST);
            case OBJECT -> EnumSet.of(Dimension.STACK, Dimension.CLASS);
            default -> EnumSet.of(Dimension.STACK);
        };
    }

    private static @Nullable Basis basis(Question question) {
        return question.get("per").isEmpty() ? null : Basis.parse(question.get("per"));
    }

    private static FlameView view(Question question) {
        try {
            String[] root = JSON.readValue(question.get("root", "[]"), String[].class);
            if (root == null || Arrays.asList(root).contains(null)) {
                throw new IOException("null is no name");
            }
            return new FlameView(question.flag("inverted"), question.flag("fold"), List.of(root));
        } catch (IOException e) {
            throw new BadInputException("'root' must be a JSON array of frame names", e);
        }
    }
}
