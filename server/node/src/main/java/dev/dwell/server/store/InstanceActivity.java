package dev.dwell.server.store;

public record InstanceActivity(String service, String instance, long requests, long slowRequests) {
    public InstanceActivity plus(InstanceActivity other) {
        return new InstanceActivity(service, instance, requests + other.requests, slowRequests + other.slowRequests);
    }
}
