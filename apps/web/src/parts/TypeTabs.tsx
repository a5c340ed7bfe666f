import type { Service } from "../api/types";
import { param } from "../app/route";
import { Tabs } from "./Tabs";

const LABELS = new Map([
  ["cpu", "CPU"],
  ["wall", "Wall"],
  ["alloc", "Allocation"],
  ["lock", "Locks"],
  ["exception", "Exceptions"],
  ["heap", "Live heap"],
  ["heap-paths", "Heap paths"],
  ["humongous", "Humongous"],
]);

export function typeLabel(type: string): string {
  return LABELS.get(type) ?? type;
}

/** The profile type in the URL, or else the service's first. */
export function currentType(service: Service | undefined): string {
  return param("type") || (service?.types[0] ?? "cpu");
}

export function TypeTabs({ service }: { service: Service | undefined }) {
  return (
    <Tabs
      name="type"
      value={currentType(service)}
      options={service?.types ?? []}
      label={typeLabel}
      resets={{ zoom: null, event: null }}
    />
  );
}
