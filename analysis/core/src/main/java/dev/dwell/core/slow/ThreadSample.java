package dev.dwell.core.slow;

import dev.dwell.core.profile.AppFrames;
import org.jspecify.annotations.Nullable;

/**
 * The times that threads were seen in one place.
 *
 * @param state a {@link Thread.State} name
 * @param request the name of the request that they served; empty for none
 */
public record ThreadSample(@Nullable CallPath stack, String state, String request, long count) {
    /** The application's nearest frame, or else a library's, or else the leaf; null without a stack. */
    public CallPath.@Nullable Site place(AppFrames app) {
        CallPath own = CallPath.nearest(stack, site -> app.owns(site.frame()));
        CallPath found = own != null ? own : CallPath.nearest(stack, site -> !Activity.isJdk(site));
        return found != null ? found.site() : stack == null ? null : stack.site();
    }
}
