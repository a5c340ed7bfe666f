import { useApi } from "../../api/client";
import type { Agent, Note } from "../../api/types";
import { link, param, pick } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { clock, count, MISSING, millis, quantity } from "../../format";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { type Column, Table } from "../../parts/Table";
import { SettingsPanel } from "./SettingsPanel";

function metric(agent: Agent, name: string): number | undefined {
  return agent.metrics[`dwell_agent_${name}`];
}

function meanMs(agent: Agent, name: string): number | undefined {
  const times = metric(agent, `${name}_count`);
  return times ? (1000 * (metric(agent, `${name}_sum`) ?? 0)) / times : undefined;
}

/** Agents report every ten seconds, unless they are told otherwise. */
const SILENCE_MS = 60_000;

const REMEDIES = new Map([
  ["unwatched_requests", "raise dwell.slow.queue.size"],
  ["slow_requests", "raise dwell.slow.max.exports, or dwell.slow.threshold"],
  ["snapshots", "raise dwell.slow.interval, or lower dwell.slow.max.active"],
  ["unclosed_requests", "close each request in the task that opens it"],
  ["request_names", "name requests by their routes, not their paths"],
  ["path_names", "name requests by their routes, not their paths"],
  ["call_names", "use parameters in statements and addresses"],
  ["batches", "check that the server can be reached, or raise dwell.buffer.size"],
  ["freed_batches", "check that the server can be reached, and that the heap has room"],
  ["refused_batches", "see the application's log for the reason"],
]);

function drops(agent: Agent): [kind: string, times: number][] {
  return Object.entries(agent.dropped).filter(([, times]) => times > 0);
}

function Dropped({ agent }: { agent: Agent }) {
  if (drops(agent).length === 0) return <span class="muted">nothing</span>;
  return (
    <b class="bad">
      {drops(agent)
        .map(([kind, times]) => `${kind.replaceAll("_", " ")}: ${count(times)}`)
        .join(", ")}
    </b>
  );
}

function remedies(agents: Agent[]): Note[] {
  return [...new Set(agents.flatMap(drops).map(([kind]) => kind))].map((kind) => ({
    code: kind,
    message: `To drop fewer ${kind.replaceAll("_", " ")}, ${REMEDIES.get(kind) ?? "give the JVM a larger heap, or lower dwell.upload.interval"}.`,
  }));
}

/** As of the end of the range. A JVM that was killed cannot say that it has ended. */
function stateOf(agent: Agent): string {
  if (metric(agent, "ended")) return "ended";
  return (Number(param("to")) || Date.now()) - Date.parse(agent.lastSeen) > SILENCE_MS ? "silent" : "reporting";
}

function Place({ agent: { service, host, pod, container } }: { agent: Agent }) {
  const name = pod ?? host;
  if (!name) return <>{MISSING}</>;
  return (
    <>
      <a href={link("/profile", { service, label: `${pod ? "pod" : "host"}=${name}` })}>{name}</a>
      {container && <span class="muted"> container {container.slice(0, 12)}</span>}
    </>
  );
}

const COLUMNS: Column<Agent>[] = [
  { title: "Service", kind: "text", value: ({ service }) => service },
  {
    title: "State",
    kind: "text",
    value: stateOf,
    show: (agent) => (
      <b class={stateOf(agent) === "reporting" ? "badge" : stateOf(agent) === "silent" ? "badge medium" : "muted"}>
        {stateOf(agent)}
      </b>
    ),
  },
  {
    title: "Host",
    kind: "text",
    value: (agent) => agent.pod ?? agent.host ?? "",
    show: (agent) => <Place agent={agent} />,
  },
  { title: "Process", value: ({ pid }) => pid ?? undefined, show: ({ pid }) => (pid ? String(pid) : MISSING) },
  {
    title: "Started",
    kind: "text",
    value: ({ started }) => started ?? "",
    show: ({ started }) => (started ? clock(started) : MISSING),
  },
  {
    title: "Instance",
    kind: "wide",
    value: ({ instance }) => instance,
    show: ({ service, instance, labels }) => (
      <>
        <a href={link("/profile", { service, instance })}>{instance}</a>{" "}
        <span class="muted">
          {Object.entries(labels)
            .filter(([key]) => !["instance", "host", "pod"].includes(key))
            .map((label) => label.join("="))
            .join(" ")}
        </span>
      </>
    ),
  },
  { title: "Last report", kind: "text", value: ({ lastSeen }) => lastSeen, show: ({ lastSeen }) => clock(lastSeen) },
  { title: "Java", kind: "text", value: ({ javaVersion }) => javaVersion },
  { title: "Agent", kind: "text", value: ({ version }) => version },
  {
    title: "CPU engine",
    kind: "text",
    value: ({ engine }) => engine,
    show: ({ engine, cpuIntervalMs }) => (engine ? `${engine}, every ${millis(cpuIntervalMs)}` : MISSING),
  },
  {
    title: "Own CPU, last batch",
    value: (agent) => metric(agent, "cpu_cores"),
    show: (agent) => {
      const cores = metric(agent, "cpu_cores");
      return cores === undefined ? MISSING : `${(100 * cores).toFixed(2)}%`;
    },
  },
  {
    title: "Dropped in all",
    kind: "text",
    value: (agent) => metric(agent, "dropped_total"),
    show: (agent) => <Dropped agent={agent} />,
  },
  {
    title: "Mean snapshot",
    value: (agent) => meanMs(agent, "stack_capture_latency_seconds"),
    show: (agent) => millis(meanMs(agent, "stack_capture_latency_seconds")),
  },
  {
    title: "Sent in all",
    value: (agent) => metric(agent, "export_bytes_total"),
    show: (agent) => quantity(metric(agent, "export_bytes_total"), "bytes"),
  },
];

export function AgentsScreen({ config, services }: ScreenProps) {
  const answer = useApi<{ agents: Agent[] }>("agents", pick("from", "to"), {
    isEmpty: ({ agents }) => agents.length === 0,
  });
  return (
    <>
      <Panel title="Agents">
        <Loaded answer={answer}>
          {({ agents }) =>
            agents.length === 0 ? (
              <Empty>No agent reported in this time range.</Empty>
            ) : (
              <>
                <Table id="agents" rows={agents} columns={COLUMNS} />
                <Notes
                  notes={agents
                    .flatMap(({ instance, notes }) =>
                      notes.map(({ code, message }) => ({
                        code,
                        message: `${instance}, in its last batch: ${message}`,
                      })),
                    )
                    .concat(remedies(agents))}
                />
              </>
            )
          }
        </Loaded>
      </Panel>
      {!config.files && services.length > 0 && (
        <SettingsPanel admin={config.admin} services={services.map((one) => one.name)} />
      )}
    </>
  );
}
