import type { RequestCall, SlowDetail } from "../../api/types";
import { count, millis } from "../../format";
import { Panel } from "../../parts/Panel";
import { type Column, Meter, Table } from "../../parts/Table";
import { CallName, callColumns, PatternBadge } from "./calls";

/** The statements and remote calls of one request, the heaviest first. */
export function RequestCalls({ request: { calls, durationMs } }: { request: SlowDetail }) {
  if (calls.length === 0) return null;
  const columns: Column<RequestCall>[] = [
    { title: "Call", kind: "wide", value: ({ name }) => name, show: (call) => <CallName call={call} /> },
    { title: "Pattern", kind: "text", value: ({ pattern }) => pattern, show: (call) => <PatternBadge call={call} /> },
    { title: "Count", value: (call) => call.count, show: (call) => count(call.count) },
    {
      title: "Time",
      value: ({ totalMs }) => totalMs,
      show: ({ totalMs }) => <Meter share={totalMs / durationMs}>{millis(totalMs)}</Meter>,
    },
    ...callColumns<RequestCall>(),
  ];
  return (
    <Panel title="Calls">
      <Table id="request-calls" rows={calls} columns={columns} />
    </Panel>
  );
}
