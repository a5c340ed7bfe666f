import type { UseSeries } from "../api/types";
import { quantity } from "../format";
import { Chart, type Series } from "./Chart";

export const [ORANGE, BLUE, PINK] = ["#e8822b", "#3b8fd4", "#cc79a7"];

export const bytes = (value: number) => quantity(value, "bytes");
export const byteRate = (value: number) => `${bytes(value)}/s`;

function middles({ from, to, stepMs }: UseSeries): number[] {
  const start = Date.parse(from);
  const length = Math.ceil((Date.parse(to) - start) / stepMs);
  return Array.from({ length }, (_, step) => start + (step + 0.5) * stepMs);
}

/** Makes a line over the steps of some charts; none of values that were never measured. */
export function lines(charts: UseSeries) {
  return (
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
            values: middles(charts).map((_, step) => values[step] ?? null),
          },
        ]
      : [];
}

/** A chart for each group that has a line, two abreast. */
export function LineCharts({ charts, groups }: { charts: UseSeries; groups: [string, Series[]][] }) {
  const [from, to] = [Date.parse(charts.from), Date.parse(charts.to)];
  return (
    <div class="halves">
      {groups
        .filter(([, series]) => series.length > 0)
        .map(([label, series]) => (
          <section key={label} class="panel">
            <Chart label={label} times={middles(charts)} from={from} to={to} series={series} height={130} />
          </section>
        ))}
    </div>
  );
}
