package dev.dwell.core.profile;

import org.jspecify.annotations.Nullable;

/**
 * One place in a stack.
 *
 * @param line the source line, or 0 if it is unknown or was not kept
 */
public record Frame(String name, int line, Kind kind) {
    /** Stands for samples that the sampler counted but could not take. */
    public static final Frame LOST = synthetic("[lost]");
    /** Stands for samples whose stack walk failed. */
    public static final Frame FAILED = synthetic("[failed]");
    /** Stands for events that were recorded without a stack. */
    public static final Frame NO_STACK = synthetic("[no stack]");
    /** The root of a stack whose outermost callers were cut. */
    public static final Frame TRUNCATED = synthetic("[truncated]");
    /** A frame whose method the recording does not name, as after its class was unloaded. */
    public static final Frame UNKNOWN = synthetic("[unknown]");
    /** All that is left of a stack whose every frame is hidden. */
    public static final Frame HIDDEN = synthetic("[hidden]");
    /** Stands between the stack that handed work over and the stack of that work. */
    public static final Frame HANDED_OVER = synthetic("[handed over]");

    public enum Kind {
        JAVA,
        NATIVE,
        KERNEL,
        SYNTHETIC
    }

    public static Frame java(String name) {
        return new Frame(name, 0, Kind.JAVA);
    }

    public static Frame synthetic(String name) {
        return new Frame(name, 0, Kind.SYNTHETIC);
    }

    public Frame withoutLine() {
        return line == 0 ? this : new Frame(name, 0, kind);
    }

    /** The class of a Java frame; the whole name of any other. */
    public String className() {
        int arguments = name.indexOf('(');
        int dot = name.lastIndexOf('.', arguments < 0 ? name.length() : arguments);
        return kind == Kind.JAVA && dot > 0 ? name.substring(0, dot) : name;
    }

    public String packageName() {
        if (kind != Kind.JAVA) {
            return kind == Kind.SYNTHETIC ? name : kind == Kind.KERNEL ? "[kernel]" : "[native]";
        }
        String type = className();
        int dot = type.lastIndexOf('.');
        return dot > 0 ? type.substring(0, dot) : "[default package]";
    }

    // Spelled out because a record's own versions cost tens of milliseconds to link, on every command's start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Frame that && line == that.line && kind == that.kind && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * 31 + line) * 31 + kind.ordinal();
    }
}
