package dev.dwell.agent.shim;

import java.security.Provider;

/**
 * Replaces {@code java.security.Security}, whose list of providers OkHttp reads even for plain HTTP. That loads them all
 * and fixes their order for the application. OkHttp only looks for providers that the agent's loader cannot see.
 */
public final class UnlistedSecurity {
    private UnlistedSecurity() {}

    public static Provider[] getProviders() {
        return new Provider[] {new Unnamed()};
    }

    private static final class Unnamed extends Provider {
        private static final long serialVersionUID = 1;

        Unnamed() {
            super("", "1", "");
        }
    }
}
