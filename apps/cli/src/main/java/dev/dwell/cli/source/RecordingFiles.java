package dev.dwell.cli.source;

import dev.dwell.cli.output.Progress;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.compare.RunProfile;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.ProfileSums;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.recording.RecordingSum;
import dev.dwell.core.source.Source;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads some files and folders as one. */
record RecordingFiles(List<String> names) {
    /** A single file keeps each of its samplers apart. */
    Recording everyType(Query query, ReadOptions options) {
        return sum(
                names,
                query,
                file -> read(file, options, (bytes, shown) -> Recordings.read(bytes, shown.selecting(query))));
    }

    /** Each file or folder must have the type, which is the first one's default unless the query names it. */
    Source.Samples samples(Query query, ReadOptions options) {
        // The note on how much was stacked is about all of the files together.
        if (names.size() == 1 || query.stacked()) {
            return select(sum(names, query, file -> readFor(file, query, options)), query);
        }
        ProfileSums sum = new ProfileSums(signal -> "", false);
        AppFrames app = AppFrames.DEFAULT;
        boolean counted = true;
        Query typed = query;
        for (String name : names) {
            Source.Samples one = new RecordingFiles(List.of(name)).samples(typed, options);
            typed = withTypeOf(one, query);
            if (one.profile().signal().isLevel()) {
                Query level = typed;
                return select(sum(names, level, file -> readFor(file, level, options)), level);
            }
            counted &= one.profile().provenance().operations() > 0;
            app = app.plus(one.app());
            sum.add(List.of(one.profile()));
        }
        Profile all = sum.build().get(0);
        return new Source.Samples(counted ? all : all.with(all.provenance().withOperations(0)), app);
    }

    /** Each file is one JVM run, except that the files of one agent's run count together. */
    List<Source.Samples> runs(Query query) {
        Map<String, List<Source.Samples>> runs = new LinkedHashMap<>();
        Supplier<Query> typed = () -> runs.isEmpty()
                ? query
                : withTypeOf(runs.values().iterator().next().get(0), query);
        for (String name : names) {
            List<Note> skipped =
                    each(new Input(name), file -> readFor(file, typed.get(), ReadOptions.SUMS), (file, recording) -> {
                        Source.Samples run =
                                new RecordingFiles(List.of(file.name())).select(recording, typed.get(), RunProfile::of);
                        runs.computeIfAbsent(
                                        recording.facts().getOrDefault("instance", "\n" + runs.size()),
                                        added -> new ArrayList<>())
                                .add(run);
                    });
            new Terminal().notes(skipped);
        }
        return runs.values().stream()
                .map(parts -> new Source.Samples(
                        ofOneRun(parts.stream().map(Source.Samples::profile).toList()),
                        parts.stream().map(Source.Samples::app).reduce(AppFrames.DEFAULT, AppFrames::plus)))
                .toList();
    }

    private static Profile ofOneRun(List<Profile> parts) {
        return parts.get(0).signal().isLevel()
                ? Collections.max(
                        parts,
                        Comparator.comparingLong(part -> part.provenance().endNanos()))
                : Profile.merge(parts);
    }

    Source.Samples select(Recording recording, Query query) {
        return select(recording, query, Recording::select);
    }

    private Source.Samples select(Recording recording, Query query, BiFunction<Recording, Query, Profile> selection) {
        try {
            return new Source.Samples(selection.apply(recording, query), recording.app());
        } catch (BadInputException e) {
            throw new Input(names.get(0)).refusal(e);
        }
    }

    private static Query withTypeOf(Source.Samples first, Query query) {
        return query.event() == null ? query.withType(first.profile().signal().type()) : query;
    }

    private static Recording sum(List<String> names, Query query, Function<Input, Recording> reader) {
        if (names.size() == 1 && !new Input(names.get(0)).isFolder()) {
            return reader.apply(new Input(names.get(0)));
        }
        RecordingSum sum = new RecordingSum(false);
        List<Note> notes = new ArrayList<>();
        for (String name : names) {
            notes.addAll(each(
                    new Input(name),
                    reader,
                    (file, recording) -> sum.add(recording.withProfiles(recording.profiles().stream()
                            .filter(profile -> query.event() == null
                                    || profile.signal().events().contains(query.event()))
                            .toList()))));
        }
        Recording all = sum.build();
        return all.withPeriod(all.period().withNotes(notes));
    }

    /** In a folder, a file that cannot be read is passed over and named in a note, unless none can be. */
    private static List<Note> each(
            Input input, Function<Input, Recording> reader, BiConsumer<Input, Recording> action) {
        List<Input> files = input.files();
        List<Note> skipped = new ArrayList<>();
        for (Input file : files) {
            Recording recording;
            try {
                recording = reader.apply(file);
            } catch (BadInputException e) {
                if (skipped.size() == files.size() - 1) {
                    throw e;
                }
                skipped.add(new Note("file-skipped", "Skipped " + e.getMessage() + "."));
                continue;
            }
            action.accept(file, recording);
        }
        return skipped;
    }

    private interface Reader {
        Recording read(Bytes bytes, ReadOptions options) throws IOException;
    }

    private static Recording readFor(Input file, Query query, ReadOptions options) {
        return read(file, options, (bytes, shown) -> Recordings.readFor(bytes, query, shown));
    }

    private static Recording read(Input file, ReadOptions options, Reader reader) {
        try (Progress progress = new Progress(file.title())) {
            return file.read(bytes -> reader.read(bytes, options.withProgress(progress)));
        }
    }
}
