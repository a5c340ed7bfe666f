import { labelPairs } from "../../api/service";
import type { Service } from "../../api/types";
import { go, here, type Params, param } from "../../app/route";
import { TimelineChart } from "../../charts/TimelineChart";
import { clock } from "../../format";
import { Choice, Field } from "../../parts/Field";

type Name = "before" | "after";

const OPTIONS = ["service", "from", "to", "label"];

/**
 * One side of a comparison. What it does not set for itself is the screen's, except that it leaves out the other side's
 * range where only time tells the two apart.
 */
export function side(name: Name): Record<"service" | "from" | "to" | "label", string> {
  const other = name === "before" ? "after" : "before";
  const of = (which: Name, option: string) => param(`${which}-${option}`) || param(option);
  const own = { service: of(name, "service"), from: of(name, "from"), to: of(name, "to"), label: of(name, "label") };
  const byTime = own.service === of(other, "service") && own.label === of(other, "label");
  if (!byTime || param(`${name}-from`) || param(`${name}-to`)) return own;
  return name === "before"
    ? { ...own, to: param("after-from") || own.to }
    : { ...own, from: param("before-to") || own.from };
}

export function swapped(): Params {
  const sides: Record<Name, Params> = { before: side("before"), after: side("after") };
  const own = (name: Name, option: string) => (sides[name][option] === param(option) ? null : sides[name][option]);
  return Object.fromEntries(
    OPTIONS.flatMap((option) => [
      [`before-${option}`, own("after", option)],
      [`after-${option}`, own("before", option)],
    ]),
  );
}

interface Props {
  name: Name;
  title: string;
  services: Service[];
  /** What both sides share. */
  params: Params;
}

export function Side({ name, title, services, params }: Props) {
  const chosen = side(name);
  const setRange = (from: number | null, to: number | null) => go(here({ [`${name}-from`]: from, [`${name}-to`]: to }));
  const [from, to] = (["from", "to"] as const).map((end) => (chosen[end] === param(end) ? 0 : Number(chosen[end])));
  const range =
    from && to
      ? `${clock(from)} – ${clock(to)}`
      : from
        ? `from ${clock(from)}`
        : to
          ? `until ${clock(to)}`
          : "the whole range";
  return (
    <section class="panel" id={name}>
      <header class="toolbar">
        <h2>{title}</h2>
        {services.length > 1 && (
          <Choice
            name={`${name}-service`}
            label="Of"
            value={chosen.service}
            options={services.map((service) => service.name)}
          />
        )}
        <Field
          name={`${name}-label`}
          label="Label"
          placeholder="key=value"
          suggestions={labelPairs(services.find((service) => service.name === chosen.service))}
        />
        {param(`${name}-from`) || param(`${name}-to`) ? (
          <button type="button" class="chip" title="Use the whole range" onClick={() => setRange(null, null)}>
            {range} ×{" "}
          </button>
        ) : (
          <span class="muted">{range}</span>
        )}
      </header>
      <TimelineChart
        params={{ ...params, ...chosen, from: param("from"), to: param("to") }}
        marked={from || to ? [from, to || Number.MAX_SAFE_INTEGER] : undefined}
        onRange={setRange}
      />
    </section>
  );
}
