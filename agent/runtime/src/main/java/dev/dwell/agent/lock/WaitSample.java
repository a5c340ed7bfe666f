package dev.dwell.agent.lock;

/** A part of a wait, and how much waiting it stands for. */
public final class WaitSample {
    public final TimedWait wait;
    public final long from;
    public final long until;
    public final long weightNanos;

    WaitSample(TimedWait wait, long from, long until, long weightNanos) {
        this.wait = wait;
        this.from = from;
        this.until = until;
        this.weightNanos = weightNanos;
    }
}
