import { apiUrl, useApi } from "../../api/client";
import type { SlowDetail } from "../../api/types";
import { endpointLink, link, screenPath, withParams } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { clock, millis } from "../../format";
import { FrameName } from "../../parts/FrameName";
import { Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { Sentence } from "../../parts/Sentence";
import { SourceLink, Sources, sourcesOf } from "../../parts/SourceLink";
import { CallTree } from "./CallTree";
import { callFilter, stillRunning, TailBadge, unfinishedText } from "./calls";
import { BreakdownBar, BreakdownLegend } from "./causes";
import { Lanes } from "./Lanes";
import { RequestCalls } from "./RequestCalls";
import { RequestQueues } from "./RequestQueues";

/** With less CPU time than this, a request may have no sample. The call tree shows its waiting. */
const SAMPLED_MS = 50;

export function RequestScreen({ config, services }: ScreenProps) {
  const route = `slow-requests/${screenPath().slice("/slow/".length)}`;
  const answer = useApi<SlowDetail>(route, {}, { isEmpty: stillRunning });
  return (
    <Loaded answer={answer}>
      {(request) => (
        <Sources.Provider
          value={sourcesOf(
            config,
            services.find(({ name }) => name === request.service),
            request.labels.version,
          )}
        >
          {" "}
          <section class="panel">
            <Heading request={request} traceUrl={config.traceUrl} />
            <p class="why">
              <Sentence text={request.summary} />
            </p>
            <BreakdownBar request={request} />
            <BreakdownLegend request={request} />
            {request.deadlock.length > 0 && (
              <p class="failure">Deadlock: {[...request.deadlock, request.deadlock[0]].join(" waits for ")}.</p>
            )}
            <Notes notes={request.notes} />
          </section>
          <RequestQueues request={request} />
          <RequestCalls request={request} />
          <Panel title="Timeline">
            <Lanes request={request} />
          </Panel>
          <div class="halves">
            <Panel title="Where the time went">
              <Stack frames={request.stack} culprit={request.culprit} />
            </Panel>
            {request.lockOwners.map(({ thread, lockClass, waitedMs, lines }) => (
              <Panel
                key={thread + lockClass}
                title={`Lock held by ${thread}`}
                aside={<span class="muted">{`${lockClass}, waited for ${millis(waitedMs)}`}</span>}
              >
                <Stack frames={lines} />
              </Panel>
            ))}
          </div>
          <CallTree tree={request.tree} durationMs={request.durationMs} culprit={request.culprit}>
            <a class="button" download="records.json" href={apiUrl(`${route}/records`)}>
              Download records
            </a>
          </CallTree>{" "}
        </Sources.Provider>
      )}
    </Loaded>
  );
}

function Heading({ request, traceUrl }: { request: SlowDetail; traceUrl: string | null }) {
  const { service, name, instance, traceId, spanId, durationMs } = request;
  const start = Date.parse(request.start);
  const during = { service, "range-of": service, from: start, to: Math.ceil(start + durationMs) + 1 };
  const trace =
    traceId &&
    traceUrl
      ?.replaceAll("{traceId}", encodeURIComponent(traceId))
      .replaceAll("{spanId}", encodeURIComponent(spanId ?? ""));
  const facts = {
    service,
    instance,
    started: clock(start),
    status: request.status,
    [request.tail ? "outliers begin at" : "threshold"]: millis(request.thresholdMs),
    trace: traceId,
    ...request.labels,
  };
  return (
    <>
      <header class="toolbar">
        <h2 class="title">
          <a href={endpointLink(name, { service })}>{name}</a> <span class="muted">{millis(durationMs)}</span>
        </h2>
        {!request.finished && <b class="badge high">{unfinishedText(request)}</b>}
        {request.failed && <b class="badge high">failed</b>}
        {request.tail && <TailBadge />}
        <span class="spring" />
        {trace && (
          <a class="button" href={trace} target="_blank" rel="noreferrer">
            Open the trace
          </a>
        )}
        {traceId && request.breakdown.cpu >= SAMPLED_MS && (
          <a class="button" href={withParams("/profile", { ...during, type: "cpu", trace: traceId })}>
            Its CPU samples
          </a>
        )}
        {traceId && (
          <a class="button" href={link("/slow", { service, trace: traceId })}>
            This trace in all services
          </a>
        )}
        <a class="button" href={withParams("/profile", { ...during, instance })}>
          The JVM meanwhile
        </a>
        <a
          class="button"
          href={link("/slow", {
            service,
            request: name,
            cause: request.cause,
            culprit: request.culprit,
            call: request.dominantCall && callFilter(request.dominantCall),
          })}
        >
          Others like it
        </a>
      </header>
      <ul class="legend">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([key, value]) => (
            <li key={key}>
              {key} <b>{value}</b>
            </li>
          ))}
      </ul>
    </>
  );
}

function Stack({ frames, culprit }: { frames: string[]; culprit?: string | null }) {
  if (frames.length === 0) return <p class="muted">No stack was seen.</p>;
  return (
    <ol class="stack" tabIndex={0}>
      {frames.map((frame, index) => (
        <li key={index} class={frame === culprit ? "culprit" : undefined}>
          <FrameName name={frame} />
          <SourceLink frame={frame} />
        </li>
      ))}
    </ol>
  );
}
