import { useApi } from "../../api/client";
import type { Latency } from "../../api/types";
import type { Params } from "../../app/route";
import { link } from "../../app/route";
import { Chart } from "../../charts/Chart";
import { HeatMap } from "../../charts/HeatMap";
import { BLUE, ORANGE } from "../../charts/LineCharts";
import { count, digits, millis, plural } from "../../format";
import { Loaded } from "../../parts/Loaded";

/** Requests are counted by the batch, so one in a cell may have run this much outside its time. */
const HALF_BATCH_MS = 5_000;

/** A histogram's bucket is about 3% wide, so a request in a band may lie this much outside it. */
const BUCKET = 1.04;

export function LatencyPanel({ params }: { params: Params }) {
  const answer = useApi<Latency>("latency", params);
  return (
    <section class="panel">
      <Loaded answer={answer}>
        {({ from, to, stepMs, p50Ms, p99Ms, bands, deploys }) => {
          const slowestFirst = [...bands].reverse();
          const most = Math.max(...bands.map(({ counts }) => Math.max(...counts)));
          const requests = (row: number, range: Params = {}) => {
            const { fromMs, toMs } = slowestFirst[row];
            return link("/slow", {
              ...params,
              "min-ms": digits(fromMs / BUCKET),
              "max-ms": digits(toMs * BUCKET),
              ...range,
            });
          };
          return (
            <>
              <Chart
                label="Latency"
                times={p50Ms.map((_, step) => Math.min(from + (step + 0.5) * stepMs, to))}
                from={from}
                to={to}
                deploys={deploys}
                height={130}
                series={[
                  { label: "≈ Median", color: BLUE, values: p50Ms, format: millis, style: "line" },
                  { label: "≈ p99", color: ORANGE, values: p99Ms, format: millis, style: "line" },
                ]}
              />
              <p class="muted">
                All requests by latency. A cell opens those of its requests that were kept: the slow ones, and outliers.
              </p>
              <HeatMap
                id="heat-map"
                rows={slowestFirst.map(({ fromMs, toMs, counts }, row) => ({
                  name: `${millis(fromMs)} – ${millis(toMs)}`,
                  href: requests(row),
                  values: counts,
                  remark: count(counts.reduce((sum, one) => sum + one, 0)),
                }))}
                from={from}
                to={to}
                stepMs={stepMs}
                strength={(value) => Math.log1p(value) / Math.log1p(most)}
                describe={(value) => plural(value, "request")}
                open={(row, start, end) => requests(row, { from: start - HALF_BATCH_MS, to: end + HALF_BATCH_MS })}
              />
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
