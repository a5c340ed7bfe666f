import type { Call, CallPattern, RequestCall, SlowSummary } from "../../api/types";
import { count, MISSING, millis } from "../../format";
import { exactly } from "../../parts/FrameName";
import { Place } from "../../parts/SourceLink";
import type { Column } from "../../parts/Table";

const PATTERNS: Record<CallPattern, string> = {
  repeated: "N+1",
  "row-lock": "row lock",
  pool: "connection pool",
  slow: "slow",
};

/** A server takes patterns of 2,000 characters, and escaping may double a name's. */
const LONGEST_EXACT_NAME = 900;

/** The value of the `call` filter that finds this call. A very long name is found by its beginning. */
export function callFilter({ name }: Call): string {
  return name.length <= LONGEST_EXACT_NAME ? exactly(name) : exactly(name.slice(0, LONGEST_EXACT_NAME)).slice(0, -1);
}

export function PatternBadge({ call: { pattern } }: { call: RequestCall }) {
  return pattern && <b class="badge medium">{PATTERNS[pattern]}</b>;
}

export function TailBadge() {
  return (
    <b class="badge" title="Not a slow request, but an outlier of its endpoint">
      tail
    </b>
  );
}

/** An agent reports an open request with every batch, so a minute of silence means that its JVM has gone. */
const SILENCE_MS = 60_000;

export function stillRunning({ finished, start, durationMs }: Pick<SlowSummary, "finished" | "start" | "durationMs">) {
  return !finished && Date.now() - Date.parse(start) - durationMs < SILENCE_MS;
}

export function unfinishedText(request: Parameters<typeof stillRunning>[0]): string {
  return stillRunning(request) ? "still running" : "end not seen";
}

/** A request's dominant call in one line. */
export function DominantCall({ call }: { call: RequestCall | null }) {
  if (!call) return <>{MISSING}</>;
  return (
    <>
      <PatternBadge call={call} /> {call.count > 1 && `${count(call.count)} × `}
      <code title={call.name}>{call.shortName}</code>
    </>
  );
}

/** The columns that follow a call's name and amounts in every table of calls. */
export function callColumns<T extends Call>(): Column<T>[] {
  return [
    { title: "Longest", value: ({ maxMs }) => maxMs, show: ({ maxMs }) => millis(maxMs) },
    { title: "Errors", value: ({ errors }) => errors, show: ({ errors }) => count(errors) },
    { title: "Kind", kind: "text", value: ({ kind }) => kind },
    {
      title: "Caller",
      kind: "text",
      value: ({ caller }) => caller,
      show: ({ caller }) => (caller ? <Place frame={caller} /> : MISSING),
    },
  ];
}

/** A call's name, which opens to the whole of a shortened one, and its wait for row locks. */
export function CallName({ call: { name, shortName, rowLockMs, rowLockHolder } }: { call: Call }) {
  return (
    <div class="call">
      {name === shortName ? (
        <code>{name}</code>
      ) : (
        <details>
          <summary>
            <code>{shortName}</code>
          </summary>
          <code class="muted">{name}</code>
        </details>
      )}
      {rowLockMs > 0 && (
        <p class="muted">
          Waited {millis(rowLockMs)} for{" "}
          {rowLockHolder ? `a row lock held by ${rowLockHolder}` : "what was most likely a row lock"}.
        </p>
      )}
    </div>
  );
}
