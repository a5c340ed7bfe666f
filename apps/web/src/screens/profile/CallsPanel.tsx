import { useApi } from "../../api/client";
import type { Calls, Edge } from "../../api/types";
import { here, type Params, param } from "../../app/route";
import { percent, quantity } from "../../format";
import { exactly, FrameName } from "../../parts/FrameName";
import { Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { SourceLink } from "../../parts/SourceLink";
import { Meter, Table } from "../../parts/Table";

/** Who calls one frame, and what it calls. */
export function CallsPanel({ params, frame }: { params: Params; frame: string }) {
  const answer = useApi<Calls>("calls", { ...params, frame, by: param("by") === "app" ? "app" : null, limit: 50 });
  return (
    <Panel title="Callers and callees" aside={<a href={here({ frame: null, search: null })}>Back to the table</a>}>
      <p>
        <code class="whole-name">{frame}</code> <SourceLink frame={frame} />
      </p>
      <Loaded answer={answer}>
        {(calls) => (
          <>
            <p class="muted">
              {quantity(calls.weight, calls.unit)} in all ({percent(calls.weight / calls.total)}),{" "}
              {quantity(calls.self, calls.unit)} self
            </p>
            <p class="toolbar">
              <a class="button" href={here({ focus: exactly(frame), zoom: null })}>
                Only its stacks
              </a>
              <a class="button" href={here({ ignore: exactly(frame), zoom: null, frame: null, search: null })}>
                Without its stacks
              </a>
            </p>
            <div class="scroll">
              <Edges title="Callers" edges={calls.callers} calls={calls} />
              {calls.callees.length > 0 && <Edges title="Callees" edges={calls.callees} calls={calls} />}
            </div>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Edges({ title, edges, calls }: { title: string; edges: Edge[]; calls: Calls }) {
  return (
    <Table
      id={title.toLowerCase()}
      rows={edges}
      columns={[
        {
          title,
          kind: "wide",
          value: (edge) => edge.name,
          show: ({ name }) => (
            <a href={name === "[root]" ? undefined : here({ frame: name, search: exactly(name) })}>
              <FrameName name={name} />
            </a>
          ),
        },
        {
          title: "Weight",
          value: (edge) => edge.weight,
          show: ({ weight }) => <Meter share={weight / calls.weight}>{quantity(weight, calls.unit)}</Meter>,
        },
      ]}
    />
  );
}
