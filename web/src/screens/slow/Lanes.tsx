import type { SlowDetail } from "../../api/slow";
import { millis, shortFrame } from "../../format";
import { PARTS } from "./causes";

const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** What each thread did for the request, against the time since it began. */
export function Lanes({ request: { timeline, durationMs } }: { request: SlowDetail }) {
  if (timeline.length === 0) return <p class="muted">No thread was seen.</p>;
  const endMs = timeline.reduce((latest, span) => Math.max(latest, span.endMs), durationMs);
  const threads = [...new Set(timeline.map((span) => span.thread))];
  return (
    <div class="lanes">
      {threads.map((thread) => (
        <div key={thread}>
          <code title={thread}>{thread || "no thread"}</code>
          <div class="lane">
            {timeline
              .filter((span) => span.thread === thread)
              .map(({ startMs, endMs: untilMs, kind, frame }) => (
                <span
                  key={startMs}
                  class={kind}
                  title={`${PARTS[kind].label}, ${millis(startMs)} to ${millis(untilMs)}${frame ? `, in ${frame}` : ""}`}
                  style={{
                    left: `${(100 * startMs) / endMs}%`,
                    width: `${(100 * (untilMs - startMs)) / endMs}%`,
                    background: PARTS[kind].color,
                  }}
                >
                  {(untilMs - startMs) / endMs > 0.05 && PARTS[kind].label + (frame ? ` · ${shortFrame(frame)}` : "")}
                </span>
              ))}
          </div>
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
