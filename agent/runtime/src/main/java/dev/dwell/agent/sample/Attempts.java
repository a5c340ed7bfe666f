package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a cut, so that one that fails loses only its own samples, with a note. */
final class Attempts {
    static final String ASYNC = "async-profiler";
    static final String JFR = "JFR";

    private final Health health;
    private final AgentStatus.Builder status;

    Attempts(Health health, AgentStatus.Builder status) {
        this.health = health;
        this.status = status;
    }

    /** Empty if the step failed or returned null. */
    <T> Optional<T> run(String part, Callable<@Nullable T> step) {
        try {
            return Optional.ofNullable(step.call());
        } catch (VirtualMachineError e) {
            throw e; // There may be no room even to say so.
        } catch (Throwable e) {
            health.failed(part, e);
            status.addNotes(Health.note("interval-lost", "", "An interval of samples was lost: " + part + ": " + e));
            return Optional.empty();
        }
    }
}
