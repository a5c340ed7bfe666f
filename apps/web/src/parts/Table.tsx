import type { ComponentChildren } from "preact";
import { go, here, param } from "../app/route";

export interface Column<T> {
  title: string;
  /** What the column sorts by. Numbers are aligned right and sort largest first. */
  value(row: T): string | number | null | undefined;
  show?(row: T): ComponentChildren;
  /** For what is not a number. A wide column takes the room that is left and is cut to fit; prose wraps. */
  kind?: "text" | "wide" | "prose";
}

interface Props<T> {
  /** Names the table, and the URL parameter `sort-<id>` that holds its order. */
  id: string;
  columns: Column<T>[];
  rows: T[];
  /** The most rows to show, after sorting. */
  limit?: number;
}

/** A table that sorts by any column. Until one is picked, rows keep the order they came in. */
export function Table<T>({ id, columns, rows, limit }: Props<T>) {
  const order = param(`sort-${id}`);
  const descending = order.startsWith("-");
  const sorted = columns.find((column) => column.title === order.replace(/^-/, ""));
  const shown = sorted
    ? [...rows].sort((a, b) => compare(sorted.value(a), sorted.value(b)) * (descending ? -1 : 1))
    : rows;
  const sortBy = (column: Column<T>) => {
    const down = column === sorted ? !descending : !column.kind;
    go(here({ [`sort-${id}`]: (down ? "-" : "") + column.title }), { replace: true });
  };
  // A row keeps its element, and so its focus, when a refresh moves it.
  const seen = new Map<unknown, number>();
  const keyOf = (row: T) => {
    const first = columns[0].value(row);
    seen.set(first, (seen.get(first) ?? 0) + 1);
    return `${seen.get(first)} ${first}`;
  };
  return (
    <div class="table">
      <table id={id}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                class={column.kind ?? "number"}
                aria-sort={column !== sorted ? undefined : descending ? "descending" : "ascending"}
              >
                <button type="button" onClick={() => sortBy(column)}>
                  {column.title}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.slice(0, limit).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => (
                <td key={column.title} class={column.kind ?? "number"}>
                  {column.show ? column.show(row) : column.value(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function compare(a: string | number | null | undefined, b: string | number | null | undefined): number {
  if (a == null || b == null) return Number(a != null) - Number(b != null);
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
}

/** A number on a bar as long as its share. */
export function Meter({ share, children }: { share: number; children: ComponentChildren }) {
  return (
    <span class="meter" style={{ "--share": `${Math.min(share || 0, 1) * 100}%` }}>
      {children}
    </span>
  );
}
