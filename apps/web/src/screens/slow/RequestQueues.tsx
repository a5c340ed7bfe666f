import type { QueueWait, SlowDetail } from "../../api/types";
import { MISSING, millis, percent, shortFrame } from "../../format";
import { Panel } from "../../parts/Panel";
import { type Column, Meter, Table } from "../../parts/Table";

/** The queues that held one request up, the longest wait first. */
export function RequestQueues({ request: { queues, durationMs } }: { request: SlowDetail }) {
  if (queues.length === 0) return null;
  const columns: Column<QueueWait>[] = [
    { title: "Pool", kind: "text", value: ({ pool }) => pool ?? MISSING },
    { title: "Task", kind: "prose", value: ({ task }) => task ?? MISSING },
    {
      title: "Waited",
      value: ({ waitedMs }) => waitedMs,
      show: ({ waitedMs }) => <Meter share={waitedMs / durationMs}>{millis(waitedMs)}</Meter>,
    },
    {
      title: "The pool was busy",
      kind: "prose",
      value: ({ busyWith }) => busyWith[0]?.frame,
      show: ({ busyWith }) =>
        busyWith.length === 0
          ? MISSING
          : busyWith.map(({ frame, request, share }, index) => (
              <div key={index}>
                {percent(share)}
                {frame && [
                  " in ",
                  <code key="frame" title={frame}>
                    {shortFrame(frame)}
                  </code>,
                ]}
                {request && ` serving ${request}`}
              </div>
            )),
    },
  ];
  return (
    <Panel title="Queues">
      <Table id="request-queues" rows={queues} columns={columns} />
    </Panel>
  );
}
