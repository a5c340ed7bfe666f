import { useApi } from "../../api/client";
import type { Change, Comparison, EndpointChange } from "../../api/types";
import { here, type Params, param } from "../../app/route";
import { bytes } from "../../charts/LineCharts";
import { count, digits, MISSING, millis, percent, quantity } from "../../format";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { Place } from "../../parts/SourceLink";
import { type Column, Table } from "../../parts/Table";
import { FindingList } from "../resources/FindingList";
import { requestLink } from "../slow/GroupTable";

type Format = (value: number) => string;

const nanos: Format = (value) => quantity(value, "nanoseconds");

function Both({ change: { before, after, beyondNoise }, format }: { change: Change; format: Format }) {
  const text = [before, after].map((value) => (value === null ? MISSING : format(value))).join(" → ");
  if (beyondNoise) return <b class={(after ?? 0) > (before ?? 0) ? "bad" : "good"}>{text}</b>;
  return <span title="Within what identical JVMs can differ by">{text}</span>;
}

function column(title: string, of: (row: EndpointChange) => Change, format: Format): Column<EndpointChange> {
  return {
    title,
    value: (row) => (of(row).after ?? 0) - (of(row).before ?? 0),
    show: (row) => <Both change={of(row)} format={format} />,
  };
}

const COLUMNS: Column<EndpointChange>[] = [
  {
    title: "Endpoint",
    kind: "wide",
    value: ({ name }) => name,
    show: ({ name }) => <a href={here({ request: name })}>{name}</a>,
  },
  {
    title: "Requests",
    value: (row) => row.afterCount,
    show: (row) => `${count(row.beforeCount)} → ${count(row.afterCount)}`,
  },
  column("Mean", (row) => row.meanMs, millis),
  column("p99", (row) => row.p99Ms, millis),
  column("Errors", (row) => row.errorRate, percent),
  column("CPU a request", (row) => row.cpuNanosPerRequest, nanos),
  column("Bytes a request", (row) => row.bytesPerRequest, bytes),
  column("Calls a request", (row) => row.callsPerRequest, digits),
];

/** What changed for each endpoint, with each JVM as one run. */
export function EndpointChanges({ params, service }: { params: Params; service: string }) {
  const answer = useApi<Comparison>("compare", params);
  if (answer.error && !answer.data)
    return (
      <Panel title="Endpoints">
        <Empty>They were not compared: {answer.error.replace(/\.$/, "")}.</Empty>
      </Panel>
    );
  return (
    <Panel title={answer.data?.summary ?? "Endpoints"}>
      <Loaded answer={answer}>
        {({ endpoints, findings, notes }) => (
          <>
            {findings.length > 0 && <FindingList findings={findings} service={service} summary="" />}
            {endpoints.length > 0 && <Table id="endpoint-changes" rows={endpoints} columns={COLUMNS} />}
            {endpoints
              .filter(({ name }) => name === param("request"))
              .map((endpoint) => (
                <Details key={endpoint.name} endpoint={endpoint} service={service} />
              ))}
            <Notes notes={endpoints.length > 0 ? notes : []} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Details({ endpoint: { calls, tail }, service }: { endpoint: EndpointChange; service: string }) {
  return (
    <>
      {calls.length > 0 && (
        <Table
          id="call-changes"
          rows={calls}
          columns={[
            {
              title: "Call",
              kind: "wide",
              value: (call) => call.name,
              show: (call) => <code title={call.name}>{call.shortName}</code>,
            },
            {
              title: "Caller",
              kind: "text",
              value: (call) => call.caller,
              show: ({ caller }) => (caller ? <Place frame={caller} /> : MISSING),
            },
            {
              title: "Times a request",
              value: (call) => call.perRequest.after,
              show: (call) => <Both change={call.perRequest} format={digits} />,
            },
            {
              title: "Time a request",
              value: (call) => call.msPerRequest.after,
              show: (call) => <Both change={call.msPerRequest} format={millis} />,
            },
          ]}
        />
      )}
      {tail.causes.length > 0 && (
        <Table
          id="new-in-tail"
          rows={tail.causes}
          columns={[
            {
              title: "New in the tail",
              kind: "wide",
              value: (one) => one.culprit,
              show: (one) => (
                <a href={requestLink(one.exampleId, service)}>
                  {one.cause}
                  {one.culprit && ` in ${one.culprit}`}
                </a>
              ),
            },
            { title: "Kept", value: (one) => one.kept },
            { title: "Median", value: (one) => one.medianMs, show: (one) => millis(one.medianMs) },
          ]}
        />
      )}
    </>
  );
}
