import type { LaneSpan, SlowDetail } from "../../api/types";
import { millis, shortFrame } from "../../format";
import { PARTS } from "./causes";

const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** The heaviest calls have a lane each, under the threads'. */
const CALL_LANES = 6;

/** What each thread did for the request and when its calls ran, against the time since it began. */
export function Lanes({ request: { timeline, calls, durationMs } }: { request: SlowDetail }) {
  if (timeline.length === 0) return <p class="muted">No thread was seen.</p>;
  const endMs = timeline.reduce((latest, span) => Math.max(latest, span.endMs), durationMs);
  const lanes = [
    ...[...new Set(timeline.map((span) => span.thread))].map((thread) => ({
      label: thread || "no thread",
      title: thread,
      isCall: false,
      spans: timeline.filter((span) => span.thread === thread),
    })),
    ...calls.slice(0, CALL_LANES).map((call, index) => ({
      label: call.shortName,
      title: call.name,
      isCall: true,
      spans: timeline.filter((span) => span.call === index),
    })),
  ].filter(({ spans }) => spans.length > 0);
  const bar = ({ startMs, endMs: untilMs, kind, frame, call }: LaneSpan, index: number) => {
    const { label, color } = PARTS[kind];
    const callName = call === null ? null : calls[call].shortName;
    const share = (untilMs - startMs) / endMs;
    return (
      <span
        key={index}
        class={share < 0.01 ? `${kind} thin` : kind}
        title={[label, `${millis(startMs)} to ${millis(untilMs)}`, callName, frame && `in ${frame}`]
          .filter(Boolean)
          .join(", ")}
        style={{ left: `${(100 * startMs) / endMs}%`, width: `${100 * share}%`, background: color }}
      >
        {share > 0.05 && [label, callName ?? (frame && shortFrame(frame))].filter(Boolean).join(" · ")}
      </span>
    );
  };
  return (
    <div class="lanes" tabIndex={0}>
      {lanes.map(({ label, title, isCall, spans }, index) => (
        <div key={index} class={isCall ? "of-call" : undefined}>
          <code title={title}>{label}</code>
          <div class="lane">{spans.map(bar)}</div>
        </div>
      ))}
      <div>
        <span />
        <div class="ticks muted">
          {TICKS.map((tick) => (
            <span key={tick}>{millis(tick * endMs)}</span>
          ))}
        </div>
      </div>
    </div>
  );
}
