package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Proc;

/**
 * What a seccomp filter may do to a call of {@code perf_event_open}. A process cannot read its own filter, and one that
 * kills cannot be survived, so this judges by who is likely to have set it.
 */
enum SeccompFilter {
    /** There is none, the user vouches for it, or it is that of a container which was given the capability. */
    HARMLESS,
    /** Those of containers and of OpenSearch return an error or allow the call, but a sandbox's may kill. */
    UNKNOWN,
    /** systemd's kills unless the unit says otherwise, and {@code @system-service} does not hold the call. */
    SYSTEMD;

    /** Not to be kept: an application may set a filter at any time. */
    static SeccompFilter ofThisProcess(boolean perfAllowed) {
        if (perfAllowed || Proc.statusMask("Seccomp", 1) == 0) {
            return HARMLESS;
        }
        if (System.getenv("INVOCATION_ID") != null
                || Proc.read("/proc/self/cgroup").lines().anyMatch(line -> line.endsWith(".service"))) {
            return SYSTEMD;
        }
        return PerfEvents.hasCapability() ? HARMLESS : UNKNOWN;
    }
}
