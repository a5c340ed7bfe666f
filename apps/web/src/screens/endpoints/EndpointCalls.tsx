import type { Endpoint, EndpointCall } from "../../api/types";
import { link, pick } from "../../app/route";
import { digits, millis } from "../../format";
import { Empty } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { type Column, Meter, Table } from "../../parts/Table";
import { CallName, callColumns, callFilter } from "../slow/calls";

/** What one endpoint's requests call, averaged over all of them. */
export function EndpointCalls({ endpoint: { name, meanMs, calls } }: { endpoint: Endpoint }) {
  const columns: Column<EndpointCall>[] = [
    { title: "Call", kind: "wide", value: (call) => call.name, show: (call) => <CallName call={call} /> },
    { title: "Times a request", value: ({ perRequest }) => perRequest, show: ({ perRequest }) => digits(perRequest) },
    {
      title: "Time a request",
      value: ({ msPerRequest }) => msPerRequest,
      show: ({ msPerRequest }) => <Meter share={msPerRequest / meanMs}>{millis(msPerRequest)}</Meter>,
    },
    ...callColumns<EndpointCall>(),
    {
      title: "Requests",
      kind: "text",
      value: (call) => call.name,
      show: (call) => (
        <a href={link("/slow", { ...pick("instance", "label"), request: name, call: callFilter(call) })}>Slow ones</a>
      ),
    },
  ];
  return (
    <Panel title={`Calls of ${name}`}>
      {calls.length === 0 ? (
        <Empty>No call of this endpoint was seen.</Empty>
      ) : (
        <Table id="endpoint-calls" rows={calls} columns={columns} />
      )}
    </Panel>
  );
}
