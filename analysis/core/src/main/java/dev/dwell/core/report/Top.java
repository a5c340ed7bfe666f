package dev.dwell.core.report;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.List;

/**
 * The heaviest frames of a profile.
 *
 * @param frameCount the number of rows before the limit
 */
public record Top(
        String type,
        String unit,
        String event,
        Number total,
        long samples,
        List<Row> frames,
        int frameCount,
        Trust trust,
        List<Note> notes) {
    public static final int DEFAULT_LIMIT = 20;

    public record Row(String name, Number self, Number total, long selfSamples, AppFrames.Origin kind) {}

    public enum Order {
        SELF,
        TOTAL;

        public static Order parse(String text) {
            return switch (text) {
                case "self" -> SELF;
                case "total" -> TOTAL;
                default -> throw new BadInputException("cannot sort by '" + text + "': choose self or total");
            };
        }
    }

    /** The profile must already be filtered; the query gives the limit and the application's frames. */
    public static Top of(Profile profile, Query query, Grouping by, Order order) {
        List<FrameWeights.Entry> entries = FrameWeights.of(by.apply(profile, query.app()));
        entries.sort((a, b) -> {
            int bySelf = Long.compare(b.self(), a.self());
            int byTotal = Long.compare(b.total(), a.total());
            int first = order == Order.SELF ? bySelf : byTotal;
            return first != 0
                    ? first
                    : bySelf + byTotal != 0 ? bySelf + byTotal : a.name().compareTo(b.name());
        });
        List<Row> rows = new ArrayList<>();
        for (FrameWeights.Entry entry : entries.subList(0, Math.min(entries.size(), query.limitOr(DEFAULT_LIMIT)))) {
            rows.add(new Row(
                    entry.name(),
                    profile.amount(entry.self()),
                    profile.amount(entry.total()),
                    entry.selfSamples(),
                    query.app().origin(entry.frame())));
        }
        Signal signal = profile.signal();
        Trust trust = Trust.of(profile);
        return new Top(
                signal.type(),
                signal.unit(),
                signal.event(),
                profile.amount(profile.totalWeight()),
                profile.totalCount(),
                List.copyOf(rows),
                entries.size(),
                trust,
                trust.notes(profile));
    }
}
