package dev.dwell.maven;

import dev.dwell.core.BadInputException;
import dev.dwell.core.compare.Baseline;
import dev.dwell.core.compare.RunProfile;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.text.TextInput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What all goals share. */
abstract class DwellMojo extends AbstractMojo {
    /** Gets the recordings and the report. */
    @Parameter(defaultValue = "${project.build.directory}/dwell")
    File directory;

    /** What to judge: alloc, cpu or lock. One build shows only a very large change in any but alloc. */
    @Parameter(property = "dwell.gate.type", defaultValue = "alloc")
    String type;

    @Parameter(property = "dwell.baseline", defaultValue = "${project.basedir}/dwell-baseline.tsv")
    File baseline;

    @Parameter(property = "dwell.skip", defaultValue = "false")
    boolean skip;

    abstract void run() throws IOException, MojoFailureException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        try {
            if (!skip) {
                run();
            }
        } catch (IOException | BadInputException e) {
            throw new MojoExecutionException(e.getMessage(), e);
        }
    }

    Path recordings() {
        return directory.toPath().resolve("recordings");
    }

    /** All test JVMs of this build; null if there was none. */
    @Nullable
    Recording recorded() throws IOException {
        Recording recording = Recordings.readFolder(recordings(), ReadOptions.SUMS);
        if (recording == null) {
            getLog().warn(
                            "Nothing was recorded: no test ran in a forked JVM, or the goal 'agent' did not run before it.");
        }
        return recording;
    }

    Profile profileOf(Recording recording) {
        return RunProfile.of(recording, Query.ALL.withType(type));
    }

    Baseline readBaseline() throws IOException {
        try {
            return Baseline.parse(TextInput.text(Files.readAllBytes(baseline.toPath())));
        } catch (BadInputException e) {
            throw new BadInputException(baseline + ": " + e.getMessage(), e);
        }
    }
}
