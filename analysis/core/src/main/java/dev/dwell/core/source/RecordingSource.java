package dev.dwell.core.source;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.query.Question;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.recording.Summary;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recording in memory, which was read for the question's range and labels. */
public record RecordingSource(Recording recording) implements Source {
    @Override
    public List<String> types(Question question) {
        return recording.types();
    }

    @Override
    public Contents contents(Question question) {
        return new Contents(
                recording.facts(),
                recording.period(),
                recording.profiles().stream().map(Summary.Event::of).toList(),
                recording.slowCount());
    }

    @Override
    public Samples samples(Question question, Detail detail) {
        return new Samples(recording.select(question.query()), recording.app());
    }

    @Override
    public List<Samples> runs(Question question) {
        return List.of(samples(question, Detail.STACKS));
    }

    @Override
    public List<JvmRun> jvmRuns(Question question) {
        return recording.jvms();
    }

    @Override
    public List<RequestStats> endpoints(Question question) {
        return recording.requests();
    }

    @Override
    public @Nullable Counted counted(Question question) {
        return Counted.of(recording.requests(), question.query(), recording::hooks);
    }

    @Override
    public List<List<Usage>> readings(Question question) {
        return recording.usageByJvm().stream().filter(own -> !own.isEmpty()).toList();
    }

    @Override
    public Found<SlowRequest> slowRequests(Question question, boolean tail) {
        return new Found<>(
                recording.slowRequests().stream()
                        .filter(one -> (tail || !one.tail())
                                && question.query().matches(one.name(), one.traceId(), one.labels()))
                        .toList(),
                List.of());
    }

    @Override
    public Found<SlowSummary> slowSummaries(Question question, boolean tail) {
        return new Found<>(
                slowRequests(question, tail).items().stream()
                        .map(one -> new Explanation(one, question.query().app()).summary())
                        .toList(),
                List.of());
    }

    /** The part of an id after the colon is enough. */
    @Override
    public SlowRequest slowRequest(Question question, String id) {
        List<SlowRequest> matching = slowRequests(question, true).items().stream()
                .filter(one -> one.id().equals(id) || one.id().endsWith(":" + id))
                .toList();
        if (matching.size() != 1) {
            throw new BadInputException(
                    matching.isEmpty()
                            ? "there is no slow request with the id " + id
                            : "several requests have an id that ends in " + id + "; give all of it");
        }
        return matching.get(0);
    }

    @Override
    public List<Note> notes(Question question) {
        return recording.period().notes();
    }

    @Override
    public boolean isFiles() {
        return true;
    }
}
