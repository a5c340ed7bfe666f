import { useContext } from "preact/hooks";
import { clock } from "../format";
import { Deploys } from "./deploys";

export interface HeatRow {
  name: string;
  /** Where its name leads. */
  href?: string;
  /** By step. */
  values: number[];
  remark?: string;
}

interface Props {
  id: string;
  rows: HeatRow[];
  from: number;
  to: number;
  stepMs: number;
  /** From 0 to 1. */
  strength(value: number): number;
  describe(value: number): string;
  /** Where a cell leads. */
  open(row: number, from: number, to: number): string;
}

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const FAINTEST = 0.18;

/** Rows of cells against time. A cell with nothing in it stays empty. */
export function HeatMap({ id, rows, from, to, stepMs, strength, describe, open }: Props) {
  const deploys = useContext(Deploys).filter(({ time }) => Date.parse(time) > from && Date.parse(time) < to);
  const place = (time: number) => `${(100 * (time - from)) / (to - from)}%`;
  return (
    <div class="heat" id={id}>
      {rows.map(({ name, href, values, remark }, row) => (
        <div key={name}>
          <a href={href}>{name}</a>
          <div class="cells">
            {values.map((value, step) => {
              const start = from + step * stepMs;
              const text = `${name}, ${clock(start)}: ${describe(value)}`;
              const style = {
                left: place(start),
                width: place(from + stepMs),
                opacity: FAINTEST + (1 - FAINTEST) * Math.min(strength(value), 1),
              };
              return (
                value > 0 && (
                  <a key={start} href={open(row, start, start + stepMs)} tabIndex={-1} title={text} style={style}>
                    <span class="unseen">{text}</span>
                  </a>
                )
              );
            })}
            {deploys.map(({ time }) => (
              <i key={time} style={{ left: place(Date.parse(time)) }} />
            ))}
          </div>
          <span class="muted">{remark}</span>
        </div>
      ))}
      <div>
        <span />
        <div class="ticks muted">
          {TICKS.map((tick) => (
            <span key={tick}>{clock(from + tick * (to - from))}</span>
          ))}
        </div>
      </div>
    </div>
  );
}
