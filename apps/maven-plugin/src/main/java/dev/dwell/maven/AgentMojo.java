package dev.dwell.maven;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Adds the agent to the JVMs of Surefire and Failsafe. */
@Mojo(name = "agent", defaultPhase = LifecyclePhase.INITIALIZE, threadSafe = true)
public final class AgentMojo extends DwellMojo {
    /** These are added to a fork's options after argLine, so that stays the user's, wherever it is set. */
    private static final List<String> PROPERTIES = List.of("maven.surefire.debug", "maven.failsafe.debug");

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Override
    void run() throws IOException {
        FileUtils.deleteDirectory(recordings().toFile());
        File agent = new File(directory, "dwell-agent.jar");
        FileUtils.copyURLToFile(requireNonNull(AgentMojo.class.getResource("/dwell-agent.jar")), agent);
        String options = "\"-javaagent:" + agent + "\" \"-Ddwell.file=" + recordings()
                + "\" -Ddwell.file.size=16GB -Ddwell.start.wait=true -Ddwell.exit.wait=25s -Ddwell.heap.auto=false";
        PROPERTIES.forEach(name -> project.getProperties().putIfAbsent(name, options));
        getLog().info("Tests will be recorded in " + recordings());
    }
}
