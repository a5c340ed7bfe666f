import type { Service } from "./types";

/** Each label value of a service as `key=value`, but for the instances, which have a filter of their own. */
export function labelPairs(service: Service | undefined): string[] {
  return Object.entries(service?.labels ?? {})
    .filter(([key]) => key !== "instance")
    .flatMap(([key, values]) => values.map((value) => `${key}=${value}`));
}
