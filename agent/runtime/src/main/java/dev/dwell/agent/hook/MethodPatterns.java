package dev.dwell.agent.hook;

import dev.dwell.agent.config.Thresholds;
import java.util.ArrayList;
import java.util.List;

/** The methods that {@code dwell.request.methods} names. A {@code *} stands for any text. */
public final class MethodPatterns {
    private final List<String> classes = new ArrayList<>();
    private final List<String> methods = new ArrayList<>();

    MethodPatterns(List<String> patterns) {
        for (String pattern : patterns) {
            int dot = pattern.lastIndexOf('.');
            classes.add(pattern.substring(0, dot).replace('.', '/'));
            methods.add(pattern.substring(dot + 1));
        }
    }

    boolean isEmpty() {
        return classes.isEmpty();
    }

    boolean matchesClass(String className) {
        for (String pattern : classes) {
            if (Thresholds.matches(pattern, className)) {
                return true;
            }
        }
        return false;
    }

    public boolean matches(String className, String method) {
        for (int i = 0; i < classes.size(); i++) {
            if (Thresholds.matches(classes.get(i), className) && Thresholds.matches(methods.get(i), method)) {
                return true;
            }
        }
        return false;
    }
}
