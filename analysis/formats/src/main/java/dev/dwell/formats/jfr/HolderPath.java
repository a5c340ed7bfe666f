package dev.dwell.formats.jfr;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What holds a sampled object, as {@code Sessions.ALL → HashMap → byte[]}. It starts at the nearest static field or thread,
 * leaves out the insides of the JDK's collections, and has only names of classes and fields.
 */
final class HolderPath {
    private static final int MAX_REFERENCES = 300;
    private static final int MAX_SHOWN = 7;
    private static final String CLASS_NAME = "Class Name: ";

    private HolderPath() {}

    /**
     * @param object a field of the type {@code OldObject}, with its value
     * @param root the kind of root that the path ends in
     */
    static String of(JfrChunk chunk, JfrField object, long id, String root) throws JfrException {
        List<String> steps = new ArrayList<>(List.of(simple(classOf(chunk, object, id))));
        int index = object.type().indexOf("referrer");
        boolean rooted = false;
        long held = id;
        for (int left = MAX_REFERENCES; index >= 0 && left > 0 && !rooted; left--) {
            JfrField referrer = object.type().field(index);
            long reference = chunk.number(object, held, "referrer");
            if (reference == 0) {
                break;
            }
            held = chunk.number(referrer, reference, "object");
            String type = classOf(chunk, object, held);
            String field = chunk.text(referrer, reference, "field", "name");
            String description = type.equals("java.lang.Class") ? chunk.text(object, held, "description") : "";
            String step = "";
            if (description.startsWith(CLASS_NAME) && isStatic(chunk, referrer, reference)) {
                step = simple(description.substring(CLASS_NAME.length())) + "." + field;
                rooted = true;
            } else if (field.equals("threadLocals") || field.equals("inheritableThreadLocals")) {
                step = "Thread." + field;
                rooted = true;
            } else if (!type.endsWith("[]") && !(AppFrames.isJdk(type) && type.contains("$"))) {
                step = simple(type) + (AppFrames.isJdk(type) || field.isEmpty() ? "" : "." + field);
            }
            if (!step.isEmpty() && !step.equals(steps.get(steps.size() - 1))) {
                steps.add(step);
            }
        }
        if (!rooted && !root.isEmpty()) {
            steps.add(root.equals("Stack Variable") ? "a local variable" : "[" + root + "]");
        }
        if (steps.size() > MAX_SHOWN) {
            steps.subList(MAX_SHOWN - 2, steps.size() - 1).clear();
            steps.add(MAX_SHOWN - 2, "…");
        }
        Collections.reverse(steps);
        return String.join(" → ", steps);
    }

    private static boolean isStatic(JfrChunk chunk, JfrField referrer, long reference) throws JfrException {
        int index = referrer.type().indexOf("field");
        return index >= 0
                && Modifier.isStatic((int) chunk.number(
                        referrer.type().field(index), chunk.number(referrer, reference, "field"), "modifiers"));
    }

    static String classOf(JfrChunk chunk, JfrField object, long id) throws JfrException {
        return FrameNames.className(chunk.text(object, id, "type", "name"));
    }

    private static String simple(String className) {
        String name = FrameNames.normalize(className);
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
