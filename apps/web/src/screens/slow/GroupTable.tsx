import type { SlowGroup } from "../../api/types";
import { link, pick } from "../../app/route";
import { count, MISSING, millis } from "../../format";
import { FrameName } from "../../parts/FrameName";
import { type Column, Table } from "../../parts/Table";
import { callFilter, DominantCall, TailBadge } from "./calls";
import { Cause } from "./causes";

export function requestLink(id: string, service: string): string {
  return link(`/slow/${encodeURIComponent(id).replaceAll("%3A", ":")}`, { service });
}

/** Slow requests that share an endpoint, a cause, a culprit and a dominant call. */
export function GroupTable({ groups, service, brief }: { groups: SlowGroup[]; service: string; brief?: boolean }) {
  const narrowed = ({ name, cause, culprit, dominantCall }: SlowGroup) =>
    link("/slow", {
      ...pick("instance", "label"),
      service,
      request: name,
      cause,
      culprit,
      call: dominantCall && callFilter(dominantCall),
    });
  const times: Column<SlowGroup>[] = [
    { title: "Time in all", value: ({ totalMs }) => totalMs, show: ({ totalMs }) => millis(totalMs) },
    { title: "Median", value: ({ medianMs }) => medianMs, show: ({ medianMs }) => millis(medianMs) },
  ];
  const culprit = ({ culprit }: SlowGroup) => (culprit ? <FrameName name={culprit} /> : MISSING);
  const call: Column<SlowGroup> = {
    title: "Call",
    kind: "wide",
    value: ({ dominantCall }) => dominantCall?.name,
    show: ({ dominantCall }) => <DominantCall call={dominantCall} />,
  };
  const withCalls = !brief && groups.some(({ dominantCall }) => dominantCall);
  return (
    <Table
      id="groups"
      rows={groups}
      columns={[
        {
          title: "Endpoint",
          kind: "text",
          value: ({ name }) => name,
          show: (group) => (
            <>
              <a href={narrowed(group)}>{group.name}</a> {group.tail && <TailBadge />}
            </>
          ),
        },
        { title: "Cause", kind: "text", value: ({ cause }) => cause, show: ({ cause }) => <Cause part={cause} /> },
        {
          title: "Culprit",
          kind: withCalls ? "text" : "wide",
          value: ({ culprit }) => culprit,
          show: (group) => (brief && group.dominantCall ? <DominantCall call={group.dominantCall} /> : culprit(group)),
        },
        ...(withCalls ? [call] : []),
        { title: "Count", value: (group) => group.count, show: (group) => count(group.count) },
        ...(brief ? [] : times),
        {
          title: "Slowest",
          value: ({ maxMs }) => maxMs,
          show: ({ maxMs, example }) => <a href={requestLink(example, service)}>{millis(maxMs)}</a>,
        },
      ]}
    />
  );
}
