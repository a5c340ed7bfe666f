package dev.dwell.core.report;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/** What the rows of a table stand for. */
public enum Grouping {
    METHOD,
    LINE,
    CLASS,
    PACKAGE,
    /** The application frame nearest the leaf, which is charged for all that it calls outside the application. */
    APP,
    THREAD,
    STATE,
    REQUEST,
    /** The class that was allocated, locked or thrown. */
    OBJECT;

    public static Grouping parse(String text) {
        String name = text.toUpperCase(Locale.ROOT);
        if (List.of("ALLOCATED", "ALLOCATED-CLASS", "ALLOC-CLASS", "LOCK", "LOCK-CLASS", "EXCEPTION")
                .contains(name)) {
            return OBJECT;
        }
        for (Grouping grouping : values()) {
            if (grouping.name().equals(name)) {
                return grouping;
            }
        }
        throw new BadInputException("cannot group by '" + text
                + "': choose method, line, class, package, app, thread, state, request or object");
    }

    /** The profile with frames that are named for this grouping's rows. */
    public Profile apply(Profile profile, AppFrames app) {
        return switch (this) {
            case METHOD -> profile;
            case LINE ->
                profile.mapFrames(frame ->
                        frame.line() > 0 ? new Frame(frame.name() + ":" + frame.line(), 0, frame.kind()) : frame);
            case CLASS -> profile.mapFrames(frame -> new Frame(frame.className(), 0, frame.kind()));
            case PACKAGE -> profile.mapFrames(frame -> new Frame(frame.packageName(), 0, frame.kind()));
            case APP -> byOwner(profile, app, new UnownedStacks(profile.stacks(), app)::groupOf);
            case THREAD -> byContext(profile, Context::thread, "[unknown thread]");
            case STATE -> byContext(profile, Context::state, "[unknown state]");
            case REQUEST -> byContext(profile, Context::request, "[no request]");
            case OBJECT -> byContext(profile, Context::objectClass, "[unknown class]");
        };
    }

    /** Like {@link #APP}, but a stack with no application frame stays with its own leaf. */
    public static Profile byOwnerOrLeaf(Profile profile, AppFrames app) {
        return byOwner(profile, app, profile.stacks()::frame);
    }

    private static Profile byOwner(Profile profile, AppFrames app, IntFunction<Frame> unowned) {
        Stacks.Builder tree = new Stacks.Builder();
        int[] owner = profile.stacks().nearest(app::owns);
        IntUnaryOperator copy = tree.copier(profile.stacks(), frame -> app.owns(frame) ? frame : null);
        return profile.restack(tree, row -> {
            int node = profile.stack(row);
            return owner[node] == Stacks.ROOT ? tree.child(Stacks.ROOT, unowned.apply(node)) : copy.applyAsInt(node);
        });
    }

    private static Profile byContext(Profile profile, Function<Context, String> field, String unknown) {
        Stacks.Builder tree = new Stacks.Builder();
        int[] nodes = profile.contexts().stream()
                .map(field)
                .mapToInt(name -> tree.child(Stacks.ROOT, Frame.synthetic(name.isEmpty() ? unknown : name)))
                .toArray();
        return profile.restack(tree, row -> nodes[profile.contextId(row)]);
    }
}
