package dev.dwell.cli.source;

import dev.dwell.cli.output.Progress;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.ProfileSums;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.recording.RecordingSum;
import dev.dwell.core.report.Grouping;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads recordings from the files and folders that a user named. */
public final class FileSource {
    private final ReadOptions options;
    private final boolean everyType;
    private final AppFrames usersApp;
    private AppFrames foundApp = AppFrames.DEFAULT;
    private Query query;

    /** @param everyType read all types, and not only the one that the query selects */
    public FileSource(Query query, ReadOptions options, boolean everyType) {
        this.query = query;
        usersApp = query.app();
        this.options = options;
        this.everyType = everyType;
    }

    /** Keeps only the detail that a query and a grouping need. */
    public static FileSource of(Query query, Grouping by) {
        boolean contexts = by.usesContext()
                || query.thread() != null
                || query.request() != null
                || query.trace() != null
                || !query.labels().isEmpty();
        return new FileSource(
                query,
                ReadOptions.SUMS.withDetail(
                        contexts, by == Grouping.LINE ? ReadOptions.Lines.ALL : ReadOptions.Lines.NONE),
                false);
    }

    /** The query as reading has settled it: with the first file's default type and every file's application packages. */
    public Query query() {
        return query;
    }

    /** All of the sources as one filtered profile. Each must have the type. */
    public Profile profile(List<String> names) throws IOException {
        // The note on how much was stacked is about all of the files together.
        if (names.size() == 1 || query.stacked()) {
            return select(new Input(names.get(0)), recording(names));
        }
        ProfileSums sum = new ProfileSums(signal -> "", false);
        boolean counted = true;
        for (String name : names) {
            Profile one = profile(List.of(name));
            counted &= one.provenance().operations() > 0;
            sum.add(List.of(one));
        }
        Profile all = sum.build().get(0);
        return counted ? all : all.with(all.provenance().withOperations(0));
    }

    /** One profile for each JVM run: each file is one, except that the files of one agent's run count together. */
    public List<Profile> runs(List<String> names) throws IOException {
        Map<String, List<Profile>> runs = new LinkedHashMap<>();
        for (String name : names) {
            each(new Input(name), (file, recording) -> {
                        String run = recording.facts().getOrDefault("instance", "\n" + runs.size());
                        runs.computeIfAbsent(run, added -> new ArrayList<>()).add(select(file, recording));
                    })
                    .forEach(note -> new Terminal().notes(List.of(note)));
        }
        return runs.values().stream().map(Profile::merge).toList();
    }

    private Profile select(Input input, Recording recording) {
        try {
            Profile profile = recording.select(query);
            query = query.event() == null ? query.withType(profile.signal().type()) : query;
            return profile;
        } catch (BadInputException e) {
            throw input.refusal(e);
        }
    }

    /** All of the sources as one recording. A single file keeps each of its samplers apart. */
    public Recording recording(List<String> names) throws IOException {
        if (names.size() == 1 && !new Input(names.get(0)).isFolder()) {
            return read(new Input(names.get(0)));
        }
        RecordingSum sum = new RecordingSum(false);
        List<Note> notes = new ArrayList<>();
        for (String name : names) {
            notes.addAll(each(
                    new Input(name),
                    (file, recording) -> sum.add(
                            query.event() == null
                                    ? recording
                                    : recording.withProfiles(recording.profiles().stream()
                                            .filter(profile ->
                                                    profile.signal().events().contains(query.event()))
                                            .toList()))));
        }
        Recording all = sum.build();
        return all.withPeriod(all.period().withNotes(notes));
    }

    /** In a folder, a file that cannot be read is passed over and named in a note, unless none can be. */
    private List<Note> each(Input input, BiConsumer<Input, Recording> action) throws IOException {
        List<Input> files = input.files();
        List<Note> skipped = new ArrayList<>();
        for (Input file : files) {
            Recording recording;
            try {
                recording = read(file);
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

    private Recording read(Input file) {
        try (Progress progress = new Progress(file.title())) {
            ReadOptions shown = options.withProgress(progress);
            Recording recording = file.read(bytes -> everyType
                    ? Recordings.read(bytes, shown.withRange(query.from(), query.to()))
                    : Recordings.readFor(bytes, query, shown));
            foundApp = foundApp.plus(recording.app());
            query = query.withApp(usersApp.or(foundApp));
            return recording;
        }
    }
}
