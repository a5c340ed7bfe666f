package dev.dwell.agent.request;

/**
 * What a hook keeps for one of the application's objects. Through a request's threads and stack traces it holds class
 * loaders, and the object may last for good.
 */
public interface RequestHolder {
    /** Whether its request ended so long ago that it is to be forgotten. */
    boolean isLongOver(long now);
}
