package dev.dwell.api;

/** A request's stay on one thread. Close it on that thread; a second {@code close} does nothing. */
public interface Scope extends AutoCloseable {
    @Override
    void close();
}
