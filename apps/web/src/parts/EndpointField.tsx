import { useEffect } from "preact/hooks";
import { useApi } from "../api/client";
import type { Endpoints } from "../api/types";
import { go, here, param, scope } from "../app/route";
import { Field } from "./Field";

const OFFERED = 8;

/** The filter by endpoint. A part of a name is enough where only one has it; otherwise it offers those that do. */
export function EndpointField() {
  const answer = useApi<Endpoints>("endpoints", { ...scope(), costs: "false" }, { live: false });
  const names = answer.data?.endpoints.map((endpoint) => endpoint.name) ?? [];
  const value = param("request");
  const near = names.filter((name) => name.toLowerCase().includes(value.toLowerCase()));
  const unknown = value && names.length > 0 && !answer.stale && !names.includes(value);
  const meant = unknown && near.length === 1 ? near[0] : null;
  useEffect(() => {
    if (meant) go(here({ request: meant }), { replace: true });
  }, [meant]);
  return (
    <>
      <Field name="request" label="Endpoint" suggestions={names} />
      {unknown && !meant && (
        <p class="notes toolbar hint">
          {near.length === 0 ? `No endpoint's name has "${value}" in this time range.` : "Which one?"}
          {near.slice(0, OFFERED).map((name) => (
            <a key={name} class="button" href={here({ request: name })}>
              {name}
            </a>
          ))}
          {near.length > OFFERED && `and ${near.length - OFFERED} more`}
        </p>
      )}
    </>
  );
}
