import type { Memory } from "../../api/types";
import { BLUE, byteRate, bytes, LineCharts, lines, ORANGE } from "../../charts/LineCharts";
import { percent } from "../../format";

/** For the parts outside the heap. */
const COLORS = [ORANGE, BLUE, "#cc79a7", "#2f9e77", "#b8a000", "#8a6fd1", "#888888"];

export function MemoryCharts({ memory: { charts, parts } }: { memory: Memory }) {
  const line = lines(charts);
  const { rss, heap, heapCollected, heapLive, allocation, gcPause } = charts.series;
  const outside = parts.filter(({ name }) => !name.startsWith("heap"));
  return (
    <LineCharts
      charts={charts}
      groups={[
        [
          "Heap",
          [
            ...line(heapCollected, "After any collection", BLUE, bytes),
            ...line(heapLive, "After an old one", ORANGE, bytes),
          ],
        ],
        ["Resident", [...line(rss, "All", ORANGE, bytes), ...line(heap, "Heap", BLUE, bytes)]],
        [
          "Outside the heap",
          outside.flatMap(({ name }, at) => line(charts.series[name], name, COLORS[at % COLORS.length], bytes)),
        ],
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
