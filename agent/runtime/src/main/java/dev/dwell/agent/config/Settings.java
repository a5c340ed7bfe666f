package dev.dwell.agent.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The settings in force. An agent argument beats a system property, which beats an environment variable. */
public final class Settings {
    private final Map<Setting, String> given = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    /** A wrong value is reported in {@link #problems} and leaves the default in force. */
    public Settings(String arguments, Properties properties, Map<String, String> environment) {
        Map<Setting, String> fromArguments = parseArguments(arguments);
        for (Setting setting : Setting.values()) {
            String value = fromArguments.get(setting);
            if (value == null) {
                value = properties.getProperty(setting.property(), environment.get(setting.variable()));
            }
            if (value != null && !value.isBlank() && !isAutomatic(setting, value)) {
                accept(setting, value.strip());
            }
        }
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith("dwell.") && Setting.named(name) == null) {
                unknown(name);
            }
        }
    }

    /** These settings, with some others in place of their own. */
    public Settings with(Map<String, String> changes) {
        Properties all = new Properties();
        given.forEach((setting, value) -> all.setProperty(setting.property(), value));
        changes.forEach((key, value) -> all.setProperty("dwell." + key, value));
        return new Settings("", all, Map.of());
    }

    /** One sentence for each setting that was ignored. */
    public List<String> problems() {
        return problems;
    }

    public boolean has(Setting setting) {
        return given.containsKey(setting);
    }

    public String text(Setting setting) {
        return given.getOrDefault(setting, setting.fallback);
    }

    /** Nanoseconds, bytes or a count. */
    public long number(Setting setting) {
        if (setting == Setting.SLOW_INTERVAL && !has(setting)) {
            return number(Setting.SLOW_TICK);
        }
        if (setting == Setting.SLOW_THRESHOLD && !has(setting)) {
            return Thresholds.AUTO_NANOS;
        }
        return Values.number(setting.kind, text(setting));
    }

    public boolean flag(Setting setting) {
        return text(setting).equals("true");
    }

    public List<String> list(Setting setting) {
        return Values.list(text(setting));
    }

    public Map<String, String> pairs(Setting setting) {
        return Values.pairs(text(setting));
    }

    /** A URL without its last slash, or the empty string. */
    public String url(Setting setting) {
        String url = text(setting);
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
    }

    private static boolean isAutomatic(Setting setting, String value) {
        return setting == Setting.SLOW_THRESHOLD && value.strip().equals(setting.fallback);
    }

    private void accept(Setting setting, String value) {
        try {
            Values.check(setting, value);
            given.put(setting, value);
        } catch (IllegalArgumentException e) {
            boolean secret = setting == Setting.TOKEN || setting.kind == Setting.Kind.URL || value.contains("token");
            problems.add("Ignoring a wrong setting: " + setting.property() + (secret ? "" : "=" + value) + " should be "
                    + e.getMessage() + (setting.fallback.isEmpty() ? "" : "; using " + setting.fallback));
        }
    }

    /** Commas separate arguments, but also a list's items: in {@code events=cpu,wall,file=x} the list has two. */
    private Map<Setting, String> parseArguments(String arguments) {
        Map<Setting, String> values = new HashMap<>();
        Setting last = null;
        for (String piece : Values.list(arguments)) {
            int equals = piece.indexOf('=');
            Setting setting = equals < 0 ? null : Setting.named(piece.substring(0, equals));
            if (setting != null) {
                values.put(setting, piece.substring(equals + 1));
                last = setting;
            } else if (last != null
                    && (equals < 0 || last.kind == Setting.Kind.PAIRS || last.kind == Setting.Kind.THRESHOLDS)) {
                values.put(last, values.get(last) + "," + piece);
            } else {
                unknown(piece.split("[=:\\s]", 2)[0]);
            }
        }
        return values;
    }

    private void unknown(String name) {
        problems.add("Ignoring an unknown setting: " + name + " (docs/agent.md lists them all)");
    }
}
