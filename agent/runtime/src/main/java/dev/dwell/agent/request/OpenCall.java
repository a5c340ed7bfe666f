package dev.dwell.agent.request;

import dev.dwell.agent.call.Call;
import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.call.CallName;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A call of a request that has not returned. */
public final class OpenCall extends Call implements RequestHolder {
    private final Task from;
    private final CallLog log;
    private final boolean holdsThread;

    private volatile boolean ended;
    private @Nullable Runnable endIfDone;

    OpenCall(CallName name, Task from, CallLog log, boolean holdsThread, long start) {
        super(name, holdsThread ? from.id : 0, start);
        this.from = from;
        this.log = log;
        this.holdsThread = holdsThread;
    }

    /** Called on the calling thread, while the caller is still on its stack. */
    void noteOriginIfWanted(long now) {
        if (from.request.notesOrigins(now)
                && log.wantsOrigin(name, now - start)
                && from.lane().mayCaptureCaller(now)) {
            setOrigin(from.request.tracker.origins.take());
        }
    }

    @Override
    public boolean isLongOver(long now) {
        return from.request.isLongOver(now);
    }

    boolean holdsThread() {
        return holdsThread;
    }

    /** For a call that holds no thread: the method that began it has returned, so the thread may make other calls. */
    public void leaveThread(boolean threw) {
        if (from.call == this) {
            from.enter(null);
        }
        if (threw) {
            end(true);
        }
    }

    public void end(boolean failed) {
        end(failed, 0);
    }

    /**
     * A call that holds its thread is ended once, by that thread. Any other may be ended by any thread, and more than once.
     *
     * @param rows how many rows a statement changed
     */
    public void end(boolean failed, long rows) {
        long now = Ticker.now();
        if (holdsThread) {
            from.enter(null);
        }
        // A blocking client may end an asynchronous call on the thread that waits for it.
        if (holdsThread || (!ended && from.isRunning() && from.lane().thread == Thread.currentThread())) {
            noteOriginIfWanted(now);
        }
        if (holdsThread) {
            log.add(this, now, failed, rows);
            return;
        }
        // Under the log's lock, or the request could end between the two and count the call as unanswered.
        synchronized (log) {
            if (!ended) {
                ended = true;
                log.add(this, now, failed, rows);
            }
        }
    }

    /** Ends it when the future is done. The future itself is left as it is. */
    public void endWith(CompletableFuture<?> future, Predicate<@Nullable Object> failed) {
        BiConsumer<@Nullable Object, @Nullable Throwable> onAnswer =
                (result, thrown) -> end(thrown != null || failed.test(result));
        CompletableFuture<?> unused = future.whenComplete(onAnswer);
        endIfDone = () -> {
            if (future.isDone()) {
                CompletableFuture<?> unusedToo = future.whenComplete(onAnswer);
            }
        };
    }

    @Override
    protected void endIfAnswered() {
        if (endIfDone != null) {
            endIfDone.run();
        }
    }
}
