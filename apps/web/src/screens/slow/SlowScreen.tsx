import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { SlowList, SlowSummary } from "../../api/types";
import { go, here, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { Chart } from "../../charts/Chart";
import { FlamePanel } from "../../flame/FlamePanel";
import { clock, MISSING, millis } from "../../format";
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

export function SlowScreen({ service }: ScreenProps) {
  const filters = pick("request", "instance", "label", "trace", "cause", "culprit", "call", "tail");
  // A trace id is looked for in every service, since the user may not know which one was slow.
  const params = { ...scope(), ...filters, ...(param("trace") && { service: null }) };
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
        <Field
          name="request"
          label="Endpoint"
          suggestions={[...new Set(answer.data?.groups.map((group) => group.name))]}
        />
        <Field name="call" label="Call" placeholder="regex" />
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
        <button type="button" aria-pressed={withTail} onClick={() => go(here({ tail: withTail ? "false" : null }))}>
          Tail samples
        </button>
        <Chip name="cause" label="cause" />
        <Chip name="culprit" label="culprit" />
      </div>
      <Loaded answer={answer}>
        {(list) =>
          list.count === 0 ? (
            <section class="panel">
              <Empty>{list.summary}</Empty>
            </section>
          ) : (
            <>
              <Notes notes={list.notes} />
              <section class="panel">
                <LatencyChart requests={list.requests} />
              </section>
              <Panel title="By cause, culprit and call" aside={<span class="muted">{list.summary}</span>}>
                <GroupTable groups={list.groups} service={param("service")} />
              </Panel>
              <div class="toolbar">
                <Tabs
                  name="view"
                  value={view}
                  options={["list", "flame"]}
                  label={(one) => (one === "list" ? "Latest requests" : "Merged flame graph")}
                />
                {view === "list" && list.count > LISTED && (
                  <span class="muted">The latest {LISTED}, slow ones first. Drag over the chart for others.</span>
                )}
              </div>
              {view === "flame" ? (
                <div class="tall">
                  <FlamePanel route="slow-requests/flame" params={params} />
                </div>
              ) : (
                <section class="panel">
                  <Table
                    id="requests"
                    rows={[...list.requests].sort((a, b) => Number(a.tail) - Number(b.tail)).slice(0, LISTED)}
                    columns={COLUMNS}
                  />
                </section>
              )}
            </>
          )
        }
      </Loaded>
    </>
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
