package dev.dwell.cli.prove;

import java.nio.file.Path;
import java.util.List;

/**
 * A shell line that starts JVMs.
 *
 * @param role what messages call it
 * @param jvmOptions take the place of those in the line
 */
public record Program(String role, String line, Path folder, List<String> jvmOptions) {}
