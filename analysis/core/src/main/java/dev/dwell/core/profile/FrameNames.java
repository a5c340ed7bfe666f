package dev.dwell.core.profile;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Removes from Java names what differs between two runs of one program, so that profiles can be compared. */
public final class FrameNames {
    private record Rule(String trigger, String regex, String replacement) {}

    /** Compiled when first needed, since most rules never are and a short command would wait for them. */
    private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();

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
            generated("$auxiliary"),
            generated("$HibernateBasicProxy"),
            new Rule("_$$_j", "(_\\$\\$_j(?:vst|avassist))[\\p{XDigit}_]++", "$1"),
            new Rule("$Access4", "(\\$Access4Jackson(?:Des|S)erializer)\\p{XDigit}++", "$1"),
            new Rule("_Accessor_", "(_Accessor)_[0-9a-z]{4,8}(?=$|\\.)", "$1"),
            new Rule("_Instantiator_", "(_Instantiator)_[0-9a-z]{4,8}(?=$|\\.)", "$1"),
            new Rule("ASM", "(ASMAccessorImpl|ASMSerializer|ASMDeserializer)_\\d++", "$1"),
            new Rule("$Recompilation", "(\\$Recompilation)\\$\\d++\\$\\d*+A*+", "$1"),
            new Rule("$eval", "(\\$eval)\\d++(?:(\\$fn)__\\d++)?", "$1$2"),
            new Rule("spel.", "(spel\\.(?:generated\\.)?(?:Ex|CompiledExpression))\\d++", "$1"),
            new Rule("cript", "^([Ss]cript)_?\\p{XDigit}*\\d\\p{XDigit}*+(?=$|[.$])", "$1"));

    private FrameNames() {}

    private static Rule generated(String marker) {
        return new Rule(marker, "(\\" + marker + ")\\$\\w++", "$1");
    }

    /** A class name, or a class and method, with dots for slashes and without per-run suffixes. */
    public static String normalize(String javaName) {
        String name = javaName.replace('/', '.');
        for (Rule rule : RULES) {
            if (name.contains(rule.trigger)) {
                name = PATTERNS.computeIfAbsent(rule.regex, Pattern::compile)
                        .matcher(name)
                        .replaceAll(rule.replacement);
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
