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
  const samples = `${count(flame.samples)} ${flame.samples === 1 ? "sample" : "samples"}`;
  return `${type}: ${quantity(flame.total, unit)} in ${samples}${source(flame)}`;
}

/** async-profiler writes under the JDK's names, which stand for samplers with other faults. */
function source({ event, trust }: Flame): string {
  const engines = trust?.engines.join(", ");
  if (engines === "async-profiler" && event?.startsWith("jdk.")) return ` of ${engines}`;
  return (event ? ` of ${event}` : "") + (engines ? ` (${engines})` : "");
}
