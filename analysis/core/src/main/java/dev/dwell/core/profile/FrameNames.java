package dev.dwell.core.profile;

import java.util.List;
import java.util.regex.Pattern;

/** Removes from Java names what differs between two runs of one program, so that profiles can be compared. */
public final class FrameNames {
    private record Rule(String trigger, Pattern pattern, String replacement) {
        Rule(String trigger, String pattern, String replacement) {
            this(trigger, Pattern.compile(pattern), replacement);
        }
    }

    private static final List<Rule> RULES = List.of(
            new Rule(
                    "$$Lambda", "\\$\\$Lambda(?:\\$[\\w$]*+)?(?:[+/._](?:0x\\p{XDigit}++|\\d++)){0,3}", "\\$\\$Lambda"),
            new Rule("0x", "(?<=[\\w$])[+/.]0x\\p{XDigit}{8,16}(?:[/.]\\d++)?(?=$|[.:\\[;])", ""),
            new Rule("LambdaForm$", "(LambdaForm\\$[A-Z]++)\\d*+(?:[/.]\\d++)?", "$1"),
            new Rule("$Proxy", "\\$Proxy\\d++", "\\$Proxy"),
            new Rule("jdk.proxy", "jdk\\.proxy\\d++", "jdk.proxy"),
            new Rule("Accessor", "(Generated(?:Method|Constructor|SerializationConstructor)Accessor)\\d++", "$1"),
            new Rule(
                    "$$",
                    "(\\$\\$(?:EnhancerBy|FastClassBy|KeyFactoryBy|SpringCGLIB)[A-Za-z]*+)(?:\\$\\$FastClass)?\\$\\$[\\p{XDigit}_]++",
                    "$1"),
            generated("$HibernateProxy"),
            generated("$ByteBuddy"),
            generated("$MockitoMock"),
            generated("$auxiliary"));

    private FrameNames() {}

    private static Rule generated(String marker) {
        return new Rule(marker, "(\\" + marker + ")\\$\\w++", "$1");
    }

    /** A class name, or a class and method, with dots for slashes and without per-run suffixes. */
    public static String normalize(String javaName) {
        String name = javaName.replace('/', '.');
        if (name.indexOf('$') < 0 && !name.contains("0x") && !name.contains("Accessor")) {
            return name;
        }
        for (Rule rule : RULES) {
            if (name.contains(rule.trigger)) {
                name = rule.pattern.matcher(name).replaceAll(rule.replacement);
            }
        }
        return name;
    }

    /** A native frame without a symbol is named by its library, which a Java program often unpacks under a random name. */
    public static String nativeName(String symbol) {
        return symbol.startsWith("/") && symbol.contains(".so")
                ? symbol.replace(" (deleted)", "").replaceAll("\\d{10,}(?=[^/]*$)", "")
                : symbol;
    }

    /** A class as Java source names it: {@code [[I} is {@code int[][]}. */
    public static String className(String jvmName) {
        int depth = 0;
        while (depth < jvmName.length() && jvmName.charAt(depth) == '[') {
            depth++;
        }
        if (depth == 0) {
            return normalize(jvmName);
        }
        String element = jvmName.substring(depth);
        int primitive = element.length() == 1 ? "BCDFIJSZ".indexOf(element.charAt(0)) : -1;
        if (primitive >= 0) {
            element = List.of("byte", "char", "double", "float", "int", "long", "short", "boolean")
                    .get(primitive);
        } else if (element.startsWith("L") && element.endsWith(";")) {
            element = normalize(element.substring(1, element.length() - 1));
        } else {
            return jvmName;
        }
        return element + "[]".repeat(depth);
    }
}
