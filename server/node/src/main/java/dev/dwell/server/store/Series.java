package dev.dwell.server.store;

import dev.dwell.core.profile.Signal;
import java.util.List;

/**
 * Samples whose weights can be added as they are.
 *
 * @param scale the decimal places in each weight
 */
public record Series(Signal signal, int scale) {
    public String key() {
        return Fields.join(List.of(
                signal.type(),
                signal.unit(),
                signal.event(),
                signal.sampler(),
                String.valueOf(signal.biased()),
                String.valueOf(scale)));
    }

    public static Series parse(String key) {
        List<String> fields = Fields.split(key);
        Signal signal = new Signal(
                fields.get(0), fields.get(1), fields.get(2), fields.get(3), Boolean.parseBoolean(fields.get(4)));
        return new Series(signal, Integer.parseInt(fields.get(5)));
    }
}
