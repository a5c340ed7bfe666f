package dev.dwell.core.profile;

import java.util.List;

/** The samples that Dwell's agent itself caused. */
public final class AgentWork {
    /** What the agent's jar holds besides its own code. */
    private static final List<String> BUNDLED = List.of(
            "dev.dwell.jfr.",
            "dev.dwell.host.",
            "dev.dwell.protocol.",
            "dev.dwell.shaded.",
            "com.google.protobuf.",
            "org.jctools.",
            "org.objectweb.asm.",
            "okhttp3.",
            "okio.",
            "kotlin.",
            "one.profiler.");

    private AgentWork() {}

    /** Without the agent's threads, its start and its hooks. The application's code that runs under a wrapper of the agent stays. */
    public static Profile removeFrom(Profile profile) {
        Stacks stacks = profile.stacks();
        int[] nearest = stacks.nearest(frame -> frame.kind() == Frame.Kind.JAVA
                && !AppFrames.isJdk(frame.name())
                && !AppFrames.under(BUNDLED, frame.name()));
        return profile.where(row -> {
            int node = nearest[profile.stack(row)];
            return node == Stacks.ROOT || !stacks.frame(node).name().startsWith(AppFrames.AGENT);
        });
    }
}
