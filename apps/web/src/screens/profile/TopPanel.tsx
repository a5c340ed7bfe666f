import { useApi } from "../../api/client";
import type { Top, TopRow } from "../../api/types";
import { here, type Params, param } from "../../app/route";
import { percent, plural, quantity } from "../../format";
import { Choice } from "../../parts/Field";
import { exactly, FrameName } from "../../parts/FrameName";
import { Empty, Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { SourceLink } from "../../parts/SourceLink";
import { type Column, Meter, Table } from "../../parts/Table";

const GROUPINGS = ["method", "line", "class", "package", "app", "thread", "state", "request", "object"];
const ROWS = 200;

/** Where a row leads: to a frame's callers and callees, or to the profile narrowed to that row. */
function target(by: string, name: string): string | undefined {
  if (by === "app" && name.startsWith("[")) return undefined;
  if (by === "method" || by === "app") return here({ frame: name, search: exactly(name) });
  if (by === "line") return target("method", name.replace(/:\d+$/, ""));
  if (name.startsWith("[")) return undefined;
  // A package's row leaves out the packages below it, so its search does too.
  if (by === "package") return here({ search: `${exactly(`${name}.`).slice(0, -1)}[^.]+\\.[^.]+$` });
  if (by === "class") return here({ search: `${exactly(`${name}.`).slice(0, -1)}[^.]+$` });
  if (by === "thread") return here({ thread: exactly(name) });
  return by === "request" ? here({ request: name }) : undefined;
}

export function TopPanel({ params }: { params: Params }) {
  const by = param("by") || "method";
  const sort = param("sort-top").endsWith("Total") ? "total" : null;
  const answer = useApi<Top>("top", { ...params, by, sort, limit: ROWS }, { isEmpty: (top) => top.total === 0 });
  return (
    <Panel title="Heaviest" aside={<Choice name="by" label="By" value={by} options={GROUPINGS} />}>
      <Loaded answer={answer}>
        {({ frames, frameCount, total, unit }) => {
          const weight = (title: string, of: (row: TopRow) => number): Column<TopRow> => ({
            title,
            value: of,
            show: (row) => (
              <Meter share={of(row) / total}>
                <span title={quantity(of(row), unit)}>{percent(of(row) / total)}</span>
              </Meter>
            ),
          });
          const name: Column<TopRow> = {
            title: "Name",
            kind: "wide",
            value: (row) => row.name,
            show: (row) => (
              <span class="place">
                <a href={target(by, row.name)}>
                  <FrameName name={row.name} />
                </a>
                {by === "line" && <SourceLink frame={row.name} />}
              </span>
            ),
          };
          if (frames.length === 0) return <Empty>Nothing to list.</Empty>;
          return (
            <div class="scroll">
              <Table
                id="top"
                rows={frames}
                columns={[name, weight("Self", (row) => row.self), weight("Total", (row) => row.total)]}
              />
              {frameCount > frames.length && (
                <Empty>Not listed: {plural(frameCount - frames.length, "lighter row")}.</Empty>
              )}
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}
