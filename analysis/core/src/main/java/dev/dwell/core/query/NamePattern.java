package dev.dwell.core.query;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Frame;
import java.util.function.Predicate;

/** A user's regular expression, found anywhere in a name. It runs in linear time, whatever it says. */
public final class NamePattern implements Predicate<String> {
    public static final int MAX_LENGTH = 2000;

    /** Counted repetitions are expanded when a pattern is compiled, and nested ones multiply. */
    private static final int MAX_REPETITIONS = 10_000;

    private final Pattern pattern;

    public NamePattern(String regex) {
        if (regex.length() > MAX_LENGTH) {
            throw new BadInputException("a pattern may have at most " + MAX_LENGTH + " characters");
        }
        if (regex.indexOf('{') >= 0 && repetitions(regex) > MAX_REPETITIONS) {
            throw new BadInputException("a pattern's counted repetitions may multiply to at most " + MAX_REPETITIONS);
        }
        try {
            pattern = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + regex + "' is not a regular expression: " + e.getDescription(), e);
        }
    }

    private static double repetitions(String regex) {
        double product = 1;
        var counts = Pattern.compile("(\\d+),?\\}").matcher(regex);
        while (counts.find()) {
            product *= Math.max(1, Double.parseDouble(counts.group(1)));
        }
        return product;
    }

    @Override
    public boolean test(String name) {
        return pattern.matcher(name).find();
    }

    public boolean finds(Frame frame) {
        return test(frame.name());
    }

    @Override
    public String toString() {
        return pattern.pattern();
    }
}
