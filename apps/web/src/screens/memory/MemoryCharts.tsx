import type { Memory } from "../../api/types";
import { BLUE, byteRate, bytes, LineCharts, lines, ORANGE, PINK } from "../../charts/LineCharts";
import { percent } from "../../format";

/** One for each of the fastest-growing parts outside the heap. */
const COLORS = [ORANGE, BLUE, PINK];

export function MemoryCharts({ memory: { charts, parts } }: { memory: Memory }) {
  const line = lines(charts);
  const { rss, heapCollected, heapLive, allocation, gcPause } = charts.series;
  const part = (name: string, label: string, color: string) =>
    line(charts.series[name], label, color, bytes).map((series) => ({ ...series, sparse: true }));
  const outside = parts
    .filter(({ name }) => !name.startsWith("heap"))
    .sort((a, b) => (b.growthBytesPerSecond ?? 0) - (a.growthBytesPerSecond ?? 0))
    .slice(0, COLORS.length);
  return (
    <LineCharts
      charts={charts}
      groups={[
        ["Heap", [...line(heapCollected, "After any GC", BLUE, bytes), ...line(heapLive, "Live", ORANGE, bytes)]],
        ["Resident", [...line(rss, "All", ORANGE, bytes), ...part("heap", "Heap", BLUE)]],
        ["Outside the heap", outside.flatMap(({ name }, at) => part(name, name, COLORS[at]))],
        [
          "Garbage",
          [
            ...line(gcPause, "GC pauses", ORANGE, percent),
            ...line(allocation, "Allocation (right)", BLUE, byteRate, true),
          ],
        ],
      ]}
    />
  );
}
