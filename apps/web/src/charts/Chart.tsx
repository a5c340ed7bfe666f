import "uplot/dist/uPlot.min.css";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Deploy } from "../api/types";
import { go, here } from "../app/route";
import { clock } from "../format";
import { Swatch } from "../parts/Legend";
import { useSize } from "../parts/size";
import { useDark } from "../parts/theme";
import { Deploys, drawDeploys } from "./deploys";

export interface Series {
  label: string;
  color: string;
  /** By time; null where nothing was measured, which is drawn as a gap. */
  values: (number | null)[];
  format(value: number): string;
  style: "bars" | "line" | "dots";
  /** Its axis steps by round numbers of KB, MB and GB, which are powers of 1,024. */
  bytes?: boolean;
  /** It is measured only now and then, so its line joins the values over the gaps. */
  sparse?: boolean;
  /** Has an axis of its own, on the right. */
  right?: boolean;
}

interface Props {
  label: string;
  /** Epoch milliseconds, ascending. */
  times: number[];
  from: number;
  to: number;
  series: Series[];
  height: number;
  /** A range to show as selected. */
  marked?: [from: number, to: number];
  /** By default those of the screen's service. */
  deploys?: Deploy[];
  /** Where a drag leads; by default to this screen, for the range dragged over. */
  onRange?(from: number, to: number): void;
  /** A click on the point of this index. */
  onPick?(index: number): void;
}

const PICK_DISTANCE = 8;
const BYTE_STEPS = [0, 1, 2, 3, 4].flatMap((power) =>
  [1, 2, 5, 10, 20, 50, 100, 200, 500].map((step) => step * 1024 ** power),
);

/** Values against time. */
export function Chart(props: Props) {
  const { label, times, from, to, series, height, marked } = props;
  const box = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const { width } = useSize(box);
  const dark = useDark();
  const [index, setIndex] = useState<number | null>(null);
  const ofService = useContext(Deploys);
  const deploys = (props.deploys ?? ofService).filter(({ time }) => Date.parse(time) > from && Date.parse(time) < to);
  const content = JSON.stringify([times, from, to, series, marked, deploys]);

  useEffect(() => {
    if (!box.current || width === 0) return;
    const plot = new uPlot(
      {
        ...looks(series, getComputedStyle(box.current)),
        width,
        height,
        ms: 1,
        scales: { x: { range: [from, to] }, y: { range: fromZero }, right: { range: fromZero } },
        cursor: { y: false, points: { show: false }, drag: { x: true, y: false, setScale: false, dist: 4 } },
        hooks: {
          ready: [
            (self) => {
              if (!marked) return;
              const [left, right] = marked.map((time) => self.valToPos(Math.min(Math.max(time, from), to), "x"));
              self.setSelect({ left, width: right - left, top: 0, height: self.over.clientHeight }, false);
            },
          ],
          draw: [(self) => drawDeploys(self, deploys, getComputedStyle(self.root).color)],
          setCursor: [(self) => setIndex(self.cursor.idx ?? null)],
          setSelect: [
            (self) => {
              const { left, width: span } = self.select;
              if (span === 0) return;
              const [start, end] = [left, left + span].map((x) => Math.round(self.posToVal(x, "x")));
              if (latest.current.onRange) latest.current.onRange(start, end);
              else go(here({ from: start, to: end }));
            },
          ],
        },
      },
      [times, ...series.map((one) => one.values)],
      box.current,
    );
    plot.over.addEventListener("click", ({ offsetX, offsetY }) => {
      const distances = times.map((time, at) =>
        Math.min(
          ...series.map(({ values }) => {
            const value = values[at];
            return value === null
              ? Infinity
              : Math.hypot(plot.valToPos(time, "x") - offsetX, plot.valToPos(value, "y") - offsetY);
          }),
        ),
      );
      const nearest = Math.min(...distances);
      if (nearest < PICK_DISTANCE) latest.current.onPick?.(distances.indexOf(nearest));
    });
    return () => plot.destroy();
  }, [content, width, height, dark]);

  const hovered = index !== null && index < times.length ? index : null;
  return (
    <figure class="chart" aria-label={label}>
      <figcaption class="toolbar">
        <h2>{label}</h2>
        <ul class="legend">
          {series.map(({ label: name, color, values, format }) => (
            <li key={name}>
              <Swatch color={color} />
              {name} <b>{hovered !== null && values[hovered] !== null && format(values[hovered])}</b>
            </li>
          ))}
          {deploys.slice(-1).map(({ time, version }) => (
            <li key={time} class="deploy">
              ┆ version {version} at {clock(time)}
            </li>
          ))}
        </ul>
        <span class="spring" />
        <span class="muted">{hovered === null ? "Drag to select a range" : clock(times[hovered])}</span>
      </figcaption>
      <div ref={box} style={{ height: `${height}px` }} />
    </figure>
  );
}

function fromZero(_: uPlot, _min: number, max: number | null): uPlot.Range.MinMax {
  return [0, (max || 1) * 1.1];
}

function looks(
  series: Series[],
  theme: CSSStyleDeclaration,
): Pick<uPlot.Options, "series" | "axes" | "legend" | "padding"> {
  const line = { stroke: theme.getPropertyValue("--line"), width: 1 };
  const axis: uPlot.Axis = {
    stroke: theme.getPropertyValue("--muted"),
    font: "11px system-ui",
    grid: line,
    ticks: { show: false },
  };
  const valueAxis = (of: Series): uPlot.Axis => ({
    ...axis,
    size: 68,
    space: 24,
    values: (_, ticks) => ticks.map(of.format),
    ...(of.bytes && { incrs: BYTE_STEPS }),
    ...(of.right && { scale: "right", side: 1, grid: { show: false } }),
  });
  const axes = [series.find((one) => !one.right), series.find((one) => one.right)];
  return {
    legend: { show: false },
    padding: [6, axes[1] ? 0 : 24, 0, 0],
    axes: [
      {
        ...axis,
        size: 22,
        space: 90,
        values: (_, ticks, _axis, _space, step) => ticks.map((time) => timeLabel(time, step)),
      },
      ...axes.filter((one) => one !== undefined).map(valueAxis),
    ],
    series: [
      {},
      ...series.map(({ color, style, right, sparse }): uPlot.Series => {
        const base = { stroke: color, scale: right ? "right" : "y" };
        if (style === "line") return { ...base, width: 1.5, spanGaps: sparse, points: { size: 3, fill: color } };
        if (style === "dots") return { ...base, paths: () => null, points: { show: true, size: 7, fill: color } };
        return {
          ...base,
          fill: color,
          width: 0,
          points: { show: false },
          paths: uPlot.paths.bars?.({ size: [0.9, 120], align: 1 }),
        };
      }),
    ],
  };
}

function timeLabel(time: number, stepMs: number): string {
  const date = new Date(Math.round(time));
  if (stepMs >= 86_400_000) return date.toLocaleDateString("sv");
  const hours = date.toLocaleTimeString("en-GB");
  if (stepMs < 1000) return `${hours}.${String(date.getMilliseconds()).padStart(3, "0")}`;
  return stepMs < 60_000 ? hours : hours.slice(0, 5);
}
