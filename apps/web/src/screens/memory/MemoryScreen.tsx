import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { Memory } from "../../api/types";
import { link, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { count, MISSING, millis, quantity, shortFrame } from "../../format";
import { Field } from "../../parts/Field";
import { exactly } from "../../parts/FrameName";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { SourceLink } from "../../parts/SourceLink";
import { type Column, Meter, Table } from "../../parts/Table";
import { FindingList } from "../resources/FindingList";
import { MemoryCharts } from "./MemoryCharts";

/** Slower than this, in bytes a second, a part is taken to be flat. */
const FLAT = 100;

const size = (value: number | null) => quantity(value, "bytes");

function growth(rate: number | null): string {
  if (rate === null) return MISSING;
  return Math.abs(rate) < FLAT ? "0" : `${rate > 0 ? "+" : "−"}${size(Math.abs(rate))}/s`;
}

function partColumns(whole: number): Column<Memory["parts"][number]>[] {
  return [
    { title: "Part", kind: "wide", value: ({ name }) => name },
    {
      title: "Resident",
      value: ({ bytes }) => bytes,
      show: ({ bytes }) => <Meter share={bytes / whole}>{size(bytes)}</Meter>,
    },
    { title: "Growth", value: (part) => part.growthBytesPerSecond, show: (part) => growth(part.growthBytesPerSecond) },
  ];
}

const CAUSES: Column<Memory["collections"][number]>[] = [
  { title: "Cause", kind: "wide", value: ({ cause }) => cause },
  { title: "Collections", value: (cause) => cause.count, show: (cause) => count(cause.count) },
  { title: "Pauses", value: ({ pauseMs }) => pauseMs, show: ({ pauseMs }) => millis(pauseMs) },
];

const SITES: Column<Memory["sites"][number]>[] = [
  {
    title: "Allocated in",
    kind: "text",
    value: ({ line }) => line,
    show: ({ line, type }) => {
      const frame = line.replace(/:\d+$/, "");
      return (
        <span class="place">
          <a
            href={link("/profile", { ...pick("instance", "label"), type, frame, search: exactly(frame) })}
            title={line}
          >
            <code>{shortFrame(line)}</code>
          </a>
          <SourceLink frame={line} />
        </span>
      );
    },
  },
  { title: "What", kind: "wide", value: ({ path, objectClass }) => path ?? (objectClass || "native memory") },
  { title: "About", value: ({ bytes }) => bytes, show: ({ bytes }) => size(bytes) },
  { title: "Samples", value: ({ samples }) => samples },
];

export function MemoryScreen({ service }: ScreenProps) {
  const answer = useApi<Memory>("memory", { ...scope(), ...pick("instance", "label") });
  return (
    <>
      <div class="toolbar">
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
      </div>
      <Loaded answer={answer}>
        {(memory) => (
          <div class="with-findings">
            <div class="loaded">
              <Sizes memory={memory} />
            </div>
            <Panel title="Findings">
              <FindingList
                findings={memory.findings}
                summary={
                  memory.rssBytes === null && memory.collections.length === 0
                    ? "Nothing was checked."
                    : "No leak was found in this time range."
                }
                service={param("service")}
              />
              <Notes notes={memory.notes} />
            </Panel>
          </div>
        )}
      </Loaded>
    </>
  );
}

function Sizes({ memory }: { memory: Memory }) {
  const { rssBytes, limitBytes, parts, collections, sites } = memory;
  const limit = limitBytes === null ? "" : `, of ${size(limitBytes)} that the process may use`;
  return (
    <>
      <div class="halves">
        <Panel title={rssBytes === null ? "RSS" : `RSS is ${size(rssBytes)}${limit}`}>
          {rssBytes === null ? (
            <Empty>It was not measured.</Empty>
          ) : (
            <Table id="parts" rows={parts} columns={partColumns(rssBytes)} />
          )}
        </Panel>
        <Panel title="Collections">
          {collections.length === 0 ? (
            <Empty>None was seen.</Empty>
          ) : (
            <Table id="causes" rows={collections} columns={CAUSES} />
          )}
        </Panel>
      </div>
      <MemoryCharts memory={memory} />
      {sites.length > 0 && (
        <Panel title="Still held, of what was sampled">
          <Table id="sites" rows={sites} columns={SITES} />
        </Panel>
      )}
    </>
  );
}
