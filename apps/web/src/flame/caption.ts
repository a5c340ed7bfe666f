import type { Flame, Per } from "../api/types";
import { change, count, quantity } from "../format";

const PER: Record<Per, string> = {
  operation: "per operation",
  second: "per second",
  run: "per run",
  share: "by share of the total",
};

/** One line that says what a graph measures, and from which source. */
export function caption(flame: Flame): string {
  const { type, unit, before, weight, per } = flame;
  if (before && per) {
    if (per === "share") return `${type}, ${PER[per]}`;
    const [from, to] = [before[0] ?? 0, weight[0] ?? 0];
    return `${type} ${PER[per]}: ${quantity(from, unit)} → ${quantity(to, unit)} (${change(from, to)})`;
  }
  const source = flame.event ? ` of ${flame.event}` : "";
  const engines = flame.trust?.engines.join(", ");
  return `${type}: ${quantity(flame.total, unit)} in ${count(flame.samples)} samples${source}${engines ? ` (${engines})` : ""}`;
}
