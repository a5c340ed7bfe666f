import { useEffect, useState } from "preact/hooks";
import { apiUrl, useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import { go, here, type Params, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { TimelineChart } from "../../charts/TimelineChart";
import { FlamePanel } from "../../flame/FlamePanel";
import { isPattern } from "../../flame/tree";
import { EndpointField } from "../../parts/EndpointField";
import { Chip, Field } from "../../parts/Field";
import { currentType, TypeTabs } from "../../parts/TypeTabs";
import { CallsPanel } from "./CallsPanel";
import { TopPanel } from "./TopPanel";

const FILTERS = ["event", "request", "thread", "instance", "label", "trace", "focus", "ignore", "hide", "app"];
const EXPORTS = [
  ["pprof", "pprof"],
  ["otlp", "OTLP"],
  ["collapsed", "Collapsed stacks"],
  ["speedscope", "Speedscope"],
];
const TYPING_PAUSE_MS = 300;

/** The id in a pasted `traceparent`, in lower case. */
function traceId(typed: string): string {
  return /\b[\da-f]{32}\b/i.exec(typed)?.[0].toLowerCase() ?? typed;
}

export function ProfileScreen({ service }: ScreenProps) {
  const params = { ...scope(), ...pick(...FILTERS, "stacked"), type: currentType(service) };
  const stacked = param("stacked") === "true";
  const share = useMatchedShare(params);
  return (
    <div class="fill">
      <div class="toolbar">
        <TypeTabs service={service} />
        <EndpointField />
        <Field name="thread" label="Thread" placeholder="regex" />
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
        <Field name="trace" label="Trace" resolve={traceId} />
        {["event", "focus", "ignore", "hide", "app"].map((name) => (
          <Chip key={name} name={name} label={name} />
        ))}
      </div>
      <section class="panel">
        <TimelineChart params={params} />
      </section>
      <div class="beside">
        <FlamePanel route="flame" params={params} exactShare={share}>
          <button
            type="button"
            aria-pressed={stacked}
            title="Put work that a request handed to another thread under the stack that handed it over"
            onClick={() => go(here({ stacked: stacked ? null : "true", zoom: null }))}
          >
            Stacked
          </button>
          <details class="menu">
            <summary class="button">Export</summary>
            <div>
              {EXPORTS.map(([format, label]) => (
                <a key={format} download href={apiUrl("export", { ...params, format })}>
                  {label}{" "}
                </a>
              ))}
              <p class="muted">
                With all stacks that the filters leave. Zoom, search, folding and inversion do not apply.
              </p>
            </div>
          </details>
        </FlamePanel>
        {param("frame") ? <CallsPanel params={params} frame={param("frame")} /> : <TopPanel params={params} />}
      </div>
    </div>
  );
}

/** The share of the whole profile that the search finds, pruned and folded frames included, once typing pauses. */
function useMatchedShare(params: Params): number | undefined {
  const search = param("search");
  const [settled, setSettled] = useState(search);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(search), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [search]);
  const answer = useApi<{ share: number }>(settled ? "share" : null, {
    ...params,
    pattern: `${isPattern(settled) ? `(?i)${settled}|` : ""}\\Q${settled}\\E`,
    limit: 1,
  });
  return settled === search && !answer.stale ? answer.data?.share : undefined;
}
