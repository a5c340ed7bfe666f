import type { Note } from "./flame";
import type { Call } from "./slow";

export interface Config {
  version: string;
  /** The server shows files that it was started on, and takes no agents. */
  files: boolean;
  tokens: boolean;
  /** The address of a trace in the tracing UI, with `{traceId}` and perhaps `{spanId}` in it. */
  traceUrl: string | null;
}

export interface Service {
  name: string;
  from: string;
  to: string;
  types: string[];
  instances: number;
  cpuCores: number | null;
  allocBytesPerSecond: number | null;
  requests: number;
  slowRequests: number;
  labels: Record<string, string[]>;
}

export interface EndpointCall extends Call {
  perRequest: number;
  msPerRequest: number;
}

export interface Endpoint {
  name: string;
  count: number;
  slowCount: number;
  errors: number | null;
  meanMs: number;
  p50Ms: number | null;
  p90Ms: number | null;
  p99Ms: number | null;
  cpuNanosPerRequest: number | null;
  bytesPerRequest: number | null;
  calls: EndpointCall[];
}

export interface Endpoints {
  endpoints: Endpoint[];
  notes: Note[];
}

export interface Agent {
  service: string;
  host: string | null;
  pod: string | null;
  container: string | null;
  pid: number | null;
  started: string | null;
  instance: string;
  labels: Record<string, string>;
  lastSeen: string;
  version: string;
  javaVersion: string;
  engine: string;
  cpuIntervalMs: number;
  dropped: Record<string, number>;
  metrics: Record<string, number | undefined>;
  notes: Note[];
}

/** Each label value of a service as `key=value`, but for the instances, which have a filter of their own. */
export function labelPairs(service: Service | undefined): string[] {
  return Object.entries(service?.labels ?? {})
    .filter(([key]) => key !== "instance")
    .flatMap(([key, values]) => values.map((value) => `${key}=${value}`));
}
