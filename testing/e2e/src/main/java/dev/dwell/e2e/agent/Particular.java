package dev.dwell.e2e.agent;

import dev.dwell.e2e.kit.Product;
import java.util.logging.LogManager;

/** An application that installs its own LogManager late, and has its own classes under the agent's libraries' names. */
public final class Particular {
    private Particular() {}

    public static void main(String[] arguments) {
        Work.obey(line -> {
            System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
            System.out.println(
                    "manager " + LogManager.getLogManager().getClass().getSimpleName());
            for (String name : arguments) {
                try {
                    System.out.println(name + " from "
                            + Product.locationOf(Class.forName(name)).getFileName());
                } catch (ClassNotFoundException e) {
                    System.out.println(name + " is absent");
                }
            }
            Work.burnCpu(500);
        });
    }

    /** The application's own. */
    public static final class OwnLogManager extends LogManager {}
}
