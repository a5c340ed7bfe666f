package dev.dwell.e2e.agent;

import java.io.FilePermission;
import java.security.Permission;

/** Stands in for Elasticsearch's entitlements: from the first line of its input on, it refuses files and threads to all but main. */
@SuppressWarnings("removal")
public final class Entitlements extends SecurityManager {
    private final Thread main = Thread.currentThread();

    private Entitlements() {}

    public static void main(String[] arguments) {
        Work.sink = new NotEntitledException(); // Later its class could not be read.
        Work.obey(line -> System.setSecurityManager(new Entitlements()));
    }

    @Override
    public void checkPermission(Permission permission) {
        String name = permission.getName();
        if (!Thread.currentThread().equals(main)
                && (permission instanceof FilePermission
                        || name.startsWith("modifyThread")
                        || name.equals("shutdownHooks"))) {
            throw new NotEntitledException();
        }
    }

    private static final class NotEntitledException extends SecurityException {
        private static final long serialVersionUID = 1;
    }
}
