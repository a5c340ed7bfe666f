import type { SlowGroup } from "../../api/slow";
import { link, pick } from "../../app/route";
import { count, MISSING, millis } from "../../format";
import { FrameName } from "../../parts/FrameName";
import { type Column, Table } from "../../parts/Table";
import { Cause } from "./causes";

export function requestLink(id: string, service: string): string {
  return link(`/slow/${encodeURIComponent(id).replaceAll("%3A", ":")}`, { service });
}

/** Slow requests that share an endpoint, a cause and a culprit. */
export function GroupTable({ groups, service, brief }: { groups: SlowGroup[]; service: string; brief?: boolean }) {
  const narrowed = ({ name, cause, culprit }: SlowGroup) =>
    link("/slow", { ...pick("instance", "label"), service, request: name, cause, culprit });
  const times: Column<SlowGroup>[] = [
    { title: "Time in all", value: ({ totalMs }) => totalMs, show: ({ totalMs }) => millis(totalMs) },
    { title: "Median", value: ({ medianMs }) => medianMs, show: ({ medianMs }) => millis(medianMs) },
  ];
  return (
    <Table
      id="groups"
      rows={groups}
      columns={[
        {
          title: "Endpoint",
          kind: "text",
          value: ({ name }) => name,
          show: (group) => <a href={narrowed(group)}>{group.name}</a>,
        },
        { title: "Cause", kind: "text", value: ({ cause }) => cause, show: ({ cause }) => <Cause part={cause} /> },
        {
          title: "Culprit",
          kind: "wide",
          value: ({ culprit }) => culprit,
          show: ({ culprit }) => (culprit ? <FrameName name={culprit} /> : MISSING),
        },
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
