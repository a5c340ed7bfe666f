import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { Findings, Pool, Resource, Resources } from "../../api/types";
import { param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { digits, MISSING, millis, percent } from "../../format";
import { Field } from "../../parts/Field";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { type Column, Meter, Table } from "../../parts/Table";
import { FindingList } from "./FindingList";
import { ResourceCharts } from "./ResourceCharts";

const LISTED_POOLS = 12;

function inWords(title: string, part: keyof Resource["details"]): Column<Resource> {
  return {
    title,
    kind: "prose",
    value: (resource) => resource[part],
    show: (resource) => <span class={resource[part] === null ? "muted" : undefined}>{resource.details[part]}</span>,
  };
}

const USE: Column<Resource>[] = [
  {
    title: "Resource",
    kind: "text",
    value: ({ name }) => name,
    show: ({ name, limiting }) => (
      <>
        <b>{name}</b> {limiting && <b class="badge high">at its limit</b>}
      </>
    ),
  },
  {
    title: "Used",
    value: ({ utilization }) => utilization,
    show: ({ utilization }) => <Meter share={utilization ?? 0}>{percent(utilization)}</Meter>,
  },
  inWords("Utilization", "utilization"),
  inWords("Saturation", "saturation"),
  inWords("Errors", "errors"),
];

function average(title: string, of: (pool: Pool) => number | null): Column<Pool> {
  return {
    title,
    value: of,
    show: (pool) => (of(pool) === null ? MISSING : digits(Math.round(100 * Number(of(pool))) / 100)),
  };
}

/** The threads at work, whether they compute or wait. */
function load({ busy, cpus }: Pool): number {
  return Math.max(busy ?? 0, cpus ?? 0);
}

const POOLS: Column<Pool>[] = [
  {
    title: "Pool",
    kind: "wide",
    value: ({ name }) => name,
    show: ({ name, starved }) => (
      <>
        {name} {starved && <b class="badge high">starved</b>}
      </>
    ),
  },
  average("Threads", ({ threads }) => threads),
  average("Busy", ({ busy }) => busy),
  average("Queued", ({ queued }) => queued),
  { title: "Wait", value: ({ waitMs }) => waitMs, show: ({ waitMs }) => (waitMs === null ? MISSING : millis(waitMs)) },
  average("Rejected in all", ({ rejections }) => rejections),
  average("CPUs", ({ cpus }) => cpus),
  average("Waiting for a CPU", ({ runQueue }) => runQueue),
];

export function ResourcesScreen({ service }: ScreenProps) {
  const params = { ...scope(), ...pick("instance", "label") };
  const findings = useApi<Findings>("findings", params);
  const resources = useApi<Resources>("resources", params);
  return (
    <>
      <div class="toolbar">
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
      </div>
      <div class="with-findings">
        <Loaded answer={resources}>
          {({ summary, resources: rows, pools, notes, charts }) =>
            notes[0]?.code === "no-data" ? (
              <section class="panel">
                <Empty>{notes[0].message}</Empty>
              </section>
            ) : (
              <>
                <Panel title={summary}>
                  <Table id="use" rows={rows} columns={USE} />
                  <Notes notes={notes} />
                </Panel>
                <ResourceCharts charts={charts} params={params} />
                {pools.length > 0 && (
                  <Panel
                    title="The busiest thread pools, on average"
                    aside={
                      pools.length > LISTED_POOLS && (
                        <span class="muted">
                          {LISTED_POOLS} of {pools.length}
                        </span>
                      )
                    }
                  >
                    <Table
                      id="pools"
                      rows={[...pools].sort((a, b) => Number(b.starved) - Number(a.starved) || load(b) - load(a))}
                      limit={LISTED_POOLS}
                      columns={POOLS}
                    />
                  </Panel>
                )}
              </>
            )
          }
        </Loaded>
        <Panel title="Findings">
          <Loaded answer={findings}>
            {(all) => (
              <>
                <FindingList findings={all.findings} summary={all.summary} service={param("service")} />
                <Notes notes={all.notes} />
              </>
            )}
          </Loaded>
        </Panel>
      </div>
    </>
  );
}
