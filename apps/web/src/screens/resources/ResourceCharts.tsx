import { useApi } from "../../api/client";
import type { Timeline, UseSeries } from "../../api/types";
import type { Params } from "../../app/route";
import type { Series } from "../../charts/Chart";
import { BLUE, byteRate, bytes, LineCharts, lines, ORANGE, PINK } from "../../charts/LineCharts";
import { digits, percent } from "../../format";

export function ResourceCharts({ charts, params }: { charts: UseSeries; params: Params }) {
  const { stepMs } = charts;
  const [from, to] = [Date.parse(charts.from), Date.parse(charts.to)];
  const allocation = useApi<Timeline>("timeline", { ...params, type: "alloc", from, to, step: `${stepMs}ms` }).data;
  const line = lines(charts);
  const rate =
    allocation?.stepMs === stepMs
      ? allocation.values.map((value) => (value === null ? null : (value * 1000) / stepMs))
      : undefined;
  const { cpu, throttled, runQueue, gcPause, rss, heapUsed, disk, network } = charts.series;
  const all: [string, Series[]][] = [
    [
      "CPU",
      [
        ...line(cpu, "Used", ORANGE, percent),
        ...line(throttled, "Throttled", PINK, percent),
        ...line(runQueue, "Run queue (right)", BLUE, digits, true),
      ],
    ],
    [
      "Garbage",
      [...line(gcPause, "GC pauses", ORANGE, percent), ...line(rate, "Allocation (right)", BLUE, byteRate, true)],
    ],
    ["Memory", [...line(rss, "Resident", ORANGE, bytes), ...line(heapUsed, "Heap used", BLUE, bytes)]],
    [
      "Utilization",
      [
        ...line(disk, "Disk", ORANGE, percent),
        ...line(network, "Network", BLUE, percent),
        ...line(charts.series["file-descriptors"], "File descriptors", PINK, percent),
      ],
    ],
  ];
  return <LineCharts charts={charts} groups={all} />;
}
