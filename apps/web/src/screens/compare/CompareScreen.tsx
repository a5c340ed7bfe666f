import { useEffect } from "preact/hooks";
import type { Answer } from "../../api/client";
import { useApi } from "../../api/client";
import type { Diff, DiffRow, Service } from "../../api/types";
import { go, here, type Params, param, pick } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { FlamePanel } from "../../flame/FlamePanel";
import { change, quantity } from "../../format";
import { EndpointField } from "../../parts/EndpointField";
import { Choice } from "../../parts/Field";
import { exactly, FrameName } from "../../parts/FrameName";
import { Empty, Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { Table } from "../../parts/Table";
import { currentType, TypeTabs } from "../../parts/TypeTabs";
import { EndpointChanges } from "./EndpointChanges";
import { Side, side, swapped } from "./Side";

/** What to compare before the user has said: two files, two versions, or the two halves of the last hour's data. */
function firstComparison(service: Service, services: Service[], files: boolean): Params {
  const recordings = services.filter(({ labels }) => files || labels.file);
  const other = recordings.find((one) => one !== service);
  if (other && recordings.includes(service)) {
    const order = ({ labels, to }: Service) => Number(labels.position?.[0] ?? Date.parse(to));
    const [before, after] = [service, other].sort((a, b) => order(a) - order(b));
    return { "before-service": before.name, "after-service": after.name };
  }
  const deploy = service.deploys.at(-1);
  const key = "version" in service.labels ? "version" : "service.version";
  const versions = [...(service.labels[key] ?? [])].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const [before, after] = deploy ? [deploy.previous, deploy.version] : versions.slice(-2);
  if (after) return { "before-label": `${key}=${before}`, "after-label": `${key}=${after}` };
  const to = Number(param("to")) || Date.parse(service.to) + 1;
  const from = Math.max(Number(param("from")) || to - 3_600_000, Date.parse(service.from));
  const middle = Math.round((from + to) / 2);
  return from < middle ? { "before-from": from, "before-to": middle, "after-from": middle, "after-to": to } : {};
}

export function CompareScreen({ config, service, services }: ScreenProps) {
  const untouched = !/[?&](before|after)-/.test(location.search);
  useEffect(() => {
    if (untouched && service && !param("compare"))
      go(here({ ...firstComparison(service, services, config.files), compare: "on" }), { replace: true });
  }, [untouched, service?.name]);

  const shared = { ...pick("request"), type: currentType(service) };
  const [before, after] = [side("before"), side("after")];
  const base = Object.fromEntries(Object.entries(before).map(([name, value]) => [`base-${name}`, value]));
  const per = param("per") || "auto";
  const params = { ...shared, ...after, ...base, per: per === "auto" ? null : per };
  const same = JSON.stringify(before) === JSON.stringify(after);
  const diff = useApi<Diff>(same ? null : "diff", { ...params, sort: param("weight") || "self", limit: 200 });
  const noise =
    diff.stale || !diff.data || diff.data.per === "share"
      ? ""
      : diff.data.beyondNoise
        ? ", beyond noise"
        : ", within noise";
  return (
    <div class="fill">
      <div class="toolbar">
        <TypeTabs service={service} />
        <EndpointField />
        <Choice name="per" label="Per" value={per} options={["auto", "operation", "second", "run", "share"]} />
        <a class="button" href={here(swapped())}>
          Swap before and after
        </a>
      </div>
      <div class="halves">
        <Side name="before" title="Before" services={services} params={shared} />
        <Side name="after" title="After" services={services} params={shared} />
      </div>
      {same ? (
        <section class="panel">
          <Empty>Both sides are the same. Drag over a timeline, or give one side another label or service.</Empty>
        </section>
      ) : (
        <>
          {(service?.requests ?? 0) > 0 && <EndpointChanges params={{ ...after, ...base }} service={after.service} />}
          <div class="beside wide-aside">
            <FlamePanel route="diff/flame" params={params} remark={noise} />
            <Changes answer={diff} />
          </div>
        </>
      )}
    </div>
  );
}

function Changes({ answer }: { answer: Answer<Diff> }) {
  const sort = param("weight") || "self";

  return (
    <Panel
      title="Largest changes"
      aside={<Choice name="weight" label="Weight" value={sort} options={["self", "total"]} />}
    >
      <Loaded answer={answer}>
        {({ frames, per, unit }) => {
          const show = (value: number) => quantity(value, per === "share" ? per : unit);
          return (
            <div class="scroll">
              <Table
                id="changes"
                rows={frames}
                columns={[
                  {
                    title: "Frame",
                    kind: "wide",
                    value: ({ name }) => name,
                    show: ({ name }) => (
                      <a href={here({ search: exactly(name) })}>
                        <FrameName name={name} />
                      </a>
                    ),
                  },
                  { title: "Before", value: (row) => row.before, show: (row) => show(row.before) },
                  { title: "After", value: (row) => row.after, show: (row) => show(row.after) },
                  { title: "Change", value: (row) => row.after - row.before, show: (row) => <Change row={row} /> },
                ]}
              />
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Change({ row: { before, after, beyondNoise } }: { row: DiffRow }) {
  if (beyondNoise) return <b class={after > before ? "bad" : "good"}>{change(before, after)}</b>;
  return (
    <span class="muted" title={`${change(before, after)}, which identical runs can differ by`}>
      noise
    </span>
  );
}
