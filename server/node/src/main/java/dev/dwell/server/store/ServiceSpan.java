package dev.dwell.server.store;

/** The time for which a service has data, both ends included. */
public record ServiceSpan(String service, long fromMs, long toMs) {
    public ServiceSpan plus(ServiceSpan other) {
        return new ServiceSpan(service, Math.min(fromMs, other.fromMs), Math.max(toMs, other.toMs));
    }
}
