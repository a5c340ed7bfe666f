package dev.dwell.core.diagnose;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is worth acting on.
 *
 * @param headline one sentence with the cause and the place
 * @param details the evidence in words; may be empty
 * @param message the headline and the details together
 * @param cost null if it is not a loss of time, or that was not measured
 * @param evidence the numbers behind the message, by name
 * @param frames the frames that it is about, the weightiest first
 * @param type the profile type that shows those frames; null if none does
 * @param peak the end of the reading in which it was worst; null if that is not known
 */
public record Finding(
        String code,
        Severity severity,
        String headline,
        String details,
        String message,
        @Nullable Cost cost,
        Map<String, Object> evidence,
        String advice,
        List<String> frames,
        @Nullable String type,
        @Nullable Instant peak) {

    /** From the most urgent. High means that it limits the service now. */
    public enum Severity {
        HIGH,
        MEDIUM,
        LOW;

        static Severity highIf(boolean limits) {
            return limits ? HIGH : MEDIUM;
        }

        static Severity of(boolean limits, boolean matters) {
            return limits ? HIGH : matters ? MEDIUM : LOW;
        }
    }

    Finding(String code, Severity severity, String headline, String details, String advice) {
        this(
                code,
                severity,
                headline,
                details.strip(),
                (headline + " " + details.strip()).strip(),
                null,
                Map.of(),
                advice,
                List.of(),
                null,
                null);
    }

    /** With one more piece of evidence, unless it is missing. */
    Finding with(String name, @Nullable Object value) {
        Map<String, Object> more = new LinkedHashMap<>(evidence);
        if (value != null) {
            more.put(name, value);
        }
        return new Finding(code, severity, headline, details, message, cost, more, advice, frames, type, peak);
    }

    Finding in(@Nullable String profileType, List<String> names) {
        return new Finding(
                code, severity, headline, details, message, cost, evidence, advice, names, profileType, peak);
    }

    Finding worstAt(@Nullable Instant moment) {
        return new Finding(code, severity, headline, details, message, cost, evidence, advice, frames, type, moment);
    }

    Finding costing(@Nullable Cost loss) {
        return new Finding(code, severity, headline, details, message, loss, evidence, advice, frames, type, peak);
    }

    Finding atLeast(Severity least) {
        return new Finding(
                code,
                Collections.min(List.of(severity, least)),
                headline,
                details,
                message,
                cost,
                evidence,
                advice,
                frames,
                type,
                peak);
    }
}
