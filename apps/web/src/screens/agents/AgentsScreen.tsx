import { useApi } from "../../api/client";
import type { Agent } from "../../api/types";
import { link, pick } from "../../app/route";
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

function Dropped({ agent }: { agent: Agent }) {
  const drops = Object.entries(agent.dropped).filter(([, times]) => times > 0);
  if (drops.length === 0) return <span class="muted">nothing</span>;
  return <b class="bad">{drops.map(([what, times]) => `${count(times)} ${what.replaceAll("_", " ")}`).join(", ")}</b>;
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
    title: "Own threads, of one CPU",
    value: (agent) => metric(agent, "cpu_cores"),
    show: (agent) => {
      const cores = metric(agent, "cpu_cores");
      return cores === undefined ? MISSING : `${(100 * cores).toFixed(2)}%`;
    },
  },
  {
    title: "Dropped",
    kind: "text",
    value: (agent) => metric(agent, "dropped_total"),
    show: (agent) => <Dropped agent={agent} />,
  },
  {
    title: "Snapshot",
    value: (agent) => meanMs(agent, "stack_capture_latency_seconds"),
    show: (agent) => millis(meanMs(agent, "stack_capture_latency_seconds")),
  },
  {
    title: "Sent",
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
                  notes={agents.flatMap(({ instance, notes }) =>
                    notes.map(({ code, message }) => ({ code, message: `${instance}: ${message}` })),
                  )}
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
