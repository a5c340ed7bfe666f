import { labelPairs } from "../../api/service";
import type { Service } from "../../api/types";
import { go, here, type Params, param } from "../../app/route";
import { TimelineChart } from "../../charts/TimelineChart";
import { clock } from "../../format";
import { Choice, Field } from "../../parts/Field";

type Name = "before" | "after";

/** One side of a comparison. What it does not set for itself is the screen's. */
export function side(name: Name): Record<"service" | "from" | "to" | "label", string> {
  const own = (option: string) => param(`${name}-${option}`) || param(option);
  return { service: own("service"), from: own("from"), to: own("to"), label: own("label") };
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
  const [from, to] = ["from", "to"].map((end) => Number(param(`${name}-${end}`)));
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
        {from > 0 && (
          <button type="button" class="chip" title="Use the whole range" onClick={() => setRange(null, null)}>
            {clock(from)} – {clock(to)} ×
          </button>
        )}
      </header>
      <TimelineChart
        params={{ ...params, ...chosen, from: param("from"), to: param("to") }}
        marked={from > 0 ? [from, to] : undefined}
        onRange={setRange}
      />
    </section>
  );
}
