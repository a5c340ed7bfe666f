import type { Part, SlowSummary } from "../../api/types";
import { millis, percent } from "../../format";
import { Swatch } from "../../parts/Legend";

/** Okabe and Ito's palette, which stays distinct with colour blindness. Every colour is also named where it is used. */
export const PARTS: Record<Part, { label: string; color: string }> = {
  cpu: { label: "CPU", color: "#e69f00" },
  runQueue: { label: "Run queue", color: "#d9cc2e" },
  lock: { label: "Lock", color: "#d55e00" },
  io: { label: "I/O", color: "#0072b2" },
  wait: { label: "Waiting", color: "#56b4e9" },
  gc: { label: "GC", color: "#009e73" },
  queued: { label: "Queued", color: "#cc79a7" },
  unobserved: { label: "Unobserved", color: "#9aa1ab" },
};

export const PART_KEYS = Object.keys(PARTS) as Part[];

export function Cause({ part }: { part: Part }) {
  return (
    <>
      <Swatch color={PARTS[part].color} />
      {PARTS[part].label}
    </>
  );
}

/** A request's time, split into its parts. */
export function BreakdownBar({ request }: { request: SlowSummary }) {
  const parts = PART_KEYS.filter((part) => request.breakdown[part] > 0);
  const describe = (part: Part) => `${PARTS[part].label} ${millis(request.breakdown[part])}`;
  return (
    <div class="breakdown" role="img" aria-label={parts.map(describe).join(", ")}>
      {parts.map((part) => (
        <i
          key={part}
          title={describe(part)}
          style={{ flexGrow: request.breakdown[part], background: PARTS[part].color }}
        />
      ))}
    </div>
  );
}

export function BreakdownLegend({ request: { breakdown, durationMs } }: { request: SlowSummary }) {
  return (
    <ul class="legend parts">
      {PART_KEYS.filter((part) => breakdown[part] > 0).map((part) => (
        <li key={part}>
          <Cause part={part} /> <b>{millis(breakdown[part])}</b> {percent(breakdown[part] / durationMs)}
        </li>
      ))}
    </ul>
  );
}
