import { useApi } from "../../api/client";
import type { Timeline, UseSeries } from "../../api/types";
import type { Params } from "../../app/route";
import { Chart, type Series } from "../../charts/Chart";
import { digits, percent, quantity } from "../../format";

const [ORANGE, BLUE, PINK] = ["#e8822b", "#3b8fd4", "#cc79a7"];

const bytes = (value: number) => quantity(value, "bytes");
const byteRate = (value: number) => `${bytes(value)}/s`;

export function ResourceCharts({ charts, params }: { charts: UseSeries; params: Params }) {
  const { stepMs } = charts;
  const [from, to] = [Date.parse(charts.from), Date.parse(charts.to)];
  const times = Array.from({ length: Math.ceil((to - from) / stepMs) }, (_, step) => from + (step + 0.5) * stepMs);
  const allocation = useApi<Timeline>("timeline", { ...params, type: "alloc", from, to, step: `${stepMs}ms` }).data;
  const line = (
    values: (number | null)[] | undefined,
    label: string,
    color: string,
    format: Series["format"],
    right = false,
  ): Series[] =>
    values?.some((value) => value !== null)
      ? [
          {
            label,
            color,
            format,
            right,
            bytes: format === bytes || format === byteRate,
            style: "line",
            values: times.map((_, step) => values[step] ?? null),
          },
        ]
      : [];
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
  return (
    <div class="halves">
      {all
        .filter(([, series]) => series.length > 0)
        .map(([label, series]) => (
          <section key={label} class="panel">
            <Chart label={label} times={times} from={from} to={to} series={series} height={130} />
          </section>
        ))}
    </div>
  );
}
