import type { Answer } from "../../api/client";
import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { SlowList, SlowSummary } from "../../api/types";
import type { Params } from "../../app/route";
import { go, here, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { Chart } from "../../charts/Chart";
import { FlamePanel } from "../../flame/FlamePanel";
import { clock, count, MISSING, millis } from "../../format";
import { EndpointField } from "../../parts/EndpointField";
import { Chip, Field } from "../../parts/Field";
import { FrameName } from "../../parts/FrameName";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { type Column, Table } from "../../parts/Table";
import { Tabs } from "../../parts/Tabs";
import { DominantCall, TailBadge, unfinishedText } from "./calls";
import { BreakdownBar, Cause, PART_KEYS, PARTS } from "./causes";
import { GroupTable, requestLink } from "./GroupTable";

const PLOTTED = 2000;
const LISTED = 200;

const COLUMNS: Column<SlowSummary>[] = [
  { title: "Start", kind: "text", value: ({ start }) => start, show: ({ start }) => clock(start) },
  {
    title: "Endpoint",
    kind: "text",
    value: ({ name }) => name,
    show: ({ id, service, name }) => <a href={requestLink(id, service)}>{name}</a>,
  },
  {
    title: "Duration",
    value: ({ durationMs }) => durationMs,
    show: ({ start, durationMs, finished, deadlock, tail }) => (
      <>
        {tail && <TailBadge />}
        {!finished && (
          <b class="badge high">
            {deadlock.length > 0 ? "deadlocked" : unfinishedText({ finished, start, durationMs })}
          </b>
        )}{" "}
        {millis(durationMs)}
      </>
    ),
  },
  {
    title: "Status",
    kind: "text",
    value: ({ status }) => status,
    show: ({ status, failed }) => (failed ? <b class="badge high">{status ?? "failed"}</b> : (status ?? MISSING)),
  },
  {
    title: "Breakdown",
    kind: "text",
    value: ({ cause }) => cause,
    show: (request) => <BreakdownBar request={request} />,
  },
  { title: "Cause", kind: "text", value: ({ cause }) => cause, show: ({ cause }) => <Cause part={cause} /> },
  {
    title: "Call or culprit",
    kind: "wide",
    value: ({ dominantCall, culprit }) => dominantCall?.name ?? culprit,
    show: ({ dominantCall, culprit }) =>
      culprit && !dominantCall ? <FrameName name={culprit} /> : <DominantCall call={dominantCall} />,
  },
  {
    title: "Trace",
    kind: "text",
    value: ({ traceId }) => traceId,
    show: ({ traceId }) => <code class="muted">{traceId ?? MISSING}</code>,
  },
];

const SERVICE: Column<SlowSummary> = { title: "Service", kind: "text", value: ({ service }) => service };

/** What the server calls each column's order. */
const ORDERS = new Map([
  ["Start", "start"],
  ["Endpoint", "name"],
  ["Duration", "duration"],
  ["Status", "status"],
  ["Breakdown", "cause"],
  ["Cause", "cause"],
  ["Call or culprit", "call"],
  ["Trace", "trace"],
]);

export function SlowScreen({ service }: ScreenProps) {
  // A trace id is looked for in every service and at any time, whatever else was asked before.
  const trace = param("trace");
  const filters = pick("request", "instance", "label", "cause", "culprit", "call", "tail", "min-ms", "max-ms");
  const params = trace ? { trace } : { ...scope(), ...filters };
  const answer = useApi<SlowList>(
    "slow-requests",
    { ...params, limit: PLOTTED },
    { isEmpty: (list) => list.count === 0 },
  );
  const withTail = param("tail") !== "false";
  const view = param("view") || "list";
  return (
    <>
      <div class="toolbar">
        <Field name="trace" label="Trace id" />
        {trace ? (
          <span class="muted">
            In every service, at any time. <a href={here({ trace: null })}>Back to the filters</a>
          </span>
        ) : (
          <>
            <EndpointField />
            <Field name="call" label="Call" placeholder="regex" />
            <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
            <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
            <button type="button" aria-pressed={withTail} onClick={() => go(here({ tail: withTail ? "false" : null }))}>
              Tail samples
            </button>
            <Chip name="cause" label="cause" />
            <Chip name="culprit" label="culprit" />
            <Chip name="min-ms" label="ms at least" />
            <Chip name="max-ms" label="ms at most" />
          </>
        )}
      </div>
      <Loaded answer={answer}>
        {(list) =>
          list.count === 0 ? (
            <section class="panel">
              <Empty>
                {list.summary}
                {(trace || param("max-ms")) && " Only slow requests and outliers are kept one by one."}
              </Empty>
            </section>
          ) : trace ? (
            <section class="panel">
              <Table id="requests" rows={list.requests} columns={[SERVICE, ...COLUMNS]} />
            </section>
          ) : (
            <>
              {" "}
              <Notes notes={list.notes} />
              <section class="panel">
                <LatencyChart requests={list.requests} />
                {list.count > PLOTTED && (
                  <p class="muted">
                    The chart has the latest {count(PLOTTED)} of {count(list.count)}. Drag over it, or narrow the range,
                    for others.
                  </p>
                )}
              </section>
              <Panel title="By cause, culprit and call" aside={<span class="muted">{list.summary}</span>}>
                <GroupTable groups={list.groups} service={param("service")} />
              </Panel>
              <div class="toolbar">
                <Tabs
                  name="view"
                  value={view}
                  options={["list", "flame"]}
                  label={(one) => (one === "list" ? "Requests" : "Merged flame graph")}
                />
                {view === "list" && list.count > LISTED && (
                  <span class="muted">
                    {param("sort-requests")
                      ? `The first ${LISTED} of all ${count(list.count)}, in this order.`
                      : `The latest ${LISTED} of ${count(list.count)}, slow ones first.`}
                  </span>
                )}
              </div>
              {view === "flame" ? (
                <div class="tall">
                  <FlamePanel route="slow-requests/flame" params={params} />
                </div>
              ) : (
                <section class="panel">
                  <RequestTable latest={answer} params={params} />
                </section>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}

/** Where the latest requests are not all of them, the server sorts. */
function RequestTable({ latest, params }: { latest: Answer<SlowList>; params: Params }) {
  const [, minus, title] = /^(-?)(.*)$/.exec(param("sort-requests")) ?? [];
  const onServer = ORDERS.has(title) && (latest.data?.count ?? 0) > PLOTTED;
  const sorted = useApi<SlowList>(onServer ? "slow-requests" : null, {
    ...params,
    sort: minus + ORDERS.get(title),
    limit: LISTED,
  });
  return (
    <Loaded answer={onServer ? sorted : { ...latest, error: undefined }}>
      {({ requests }) => (
        <Table
          id="requests"
          rows={[...requests].sort((a, b) => Number(a.tail) - Number(b.tail))}
          columns={COLUMNS}
          limit={LISTED}
        />
      )}
    </Loaded>
  );
}

function LatencyChart({ requests }: { requests: SlowSummary[] }) {
  const inOrder = [...requests].reverse();
  const times = inOrder.map(({ start }) => Date.parse(start));
  const margin = Math.max((times[times.length - 1] - times[0]) / 50, 500);
  const series = PART_KEYS.filter((part) => inOrder.some(({ cause }) => cause === part)).map((part) => ({
    ...PARTS[part],
    style: "dots" as const,
    values: inOrder.map(({ cause, durationMs }) => (cause === part ? durationMs : null)),
    format: millis,
  }));
  return (
    <Chart
      label="Latency"
      times={times}
      from={times[0] - margin}
      to={times[times.length - 1] + margin}
      series={series}
      height={150}
      onPick={(index) => go(requestLink(inOrder[index].id, inOrder[index].service))}
    />
  );
}
