package dev.dwell.maven;

import dev.dwell.core.Units;
import dev.dwell.core.compare.Baseline;
import dev.dwell.core.recording.Recording;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes what this build's tests cost to the baseline file. */
@Mojo(name = "baseline", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class BaselineMojo extends DwellMojo {
    /** Keeps the runs that the file has. More runs make the gate keener. */
    @Parameter(property = "dwell.add", defaultValue = "false")
    boolean add;

    @Override
    void run() throws IOException {
        Recording recording = recorded();
        if (recording != null) {
            Baseline run = Baseline.of(profileOf(recording), recording.app());
            Baseline all = add && baseline.exists() ? readBaseline().plus(run) : run;
            Files.writeString(baseline.toPath(), all.text());
            getLog().info("Wrote " + Units.count(all.samples().length, "run") + " to " + baseline);
        }
    }
}
