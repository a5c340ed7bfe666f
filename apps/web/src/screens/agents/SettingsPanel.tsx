import { useState } from "preact/hooks";
import { apiUrl, request, useApi } from "../../api/client";
import type { AgentSettings } from "../../api/types";
import { type Params, param } from "../../app/route";
import { clock } from "../../format";
import { Empty, Failure, Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { Table } from "../../parts/Table";

const FIELDS = [
  { name: "events", example: "cpu,alloc,lock,wall" },
  { name: "slow.threshold", example: "100ms" },
  { name: "cpu.interval", example: "5ms" },
];

/** The settings that agents are asked for, and the way to change them. */
export function SettingsPanel({ admin, services }: { admin: boolean; services: string[] }) {
  const [changes, setChanges] = useState(0);
  const [error, setError] = useState("");
  const answer = useApi<{ services: AgentSettings[] }>("settings", { changes });
  const send = (method: string, params: Params) =>
    request(apiUrl("settings", params), { method }).then(
      () => {
        setError("");
        setChanges(changes + 1);
      },
      (failure: Error) => setError(failure.message),
    );
  const submit = (form: HTMLFormElement) => {
    const value = (name: string) => String(new FormData(form).get(name)).replaceAll(" ", "");
    const set = FIELDS.filter(({ name }) => value(name)).map(({ name }) => `${name}=${value(name)}`);
    void send("POST", { service: String(new FormData(form).get("service")), for: value("for"), set });
  };
  return (
    <Panel title="Settings for a while" aside={<span class="muted">An agent takes them after its next batch.</span>}>
      <Loaded answer={answer}>
        {(all) =>
          all.services.length === 0 ? (
            <Empty>Every agent uses its own settings.</Empty>
          ) : (
            <Table
              id="settings"
              rows={all.services}
              columns={[
                { title: "Service", kind: "text", value: ({ service }) => service },
                {
                  title: "Asked for",
                  kind: "wide",
                  value: ({ settings }) =>
                    Object.entries(settings)
                      .map((pair) => pair.join("="))
                      .join(" "),
                },
                { title: "Until", kind: "text", value: ({ until }) => until && clock(until) },
                {
                  title: "End",
                  kind: "text",
                  value: () => "",
                  show: ({ service }) => (
                    <button type="button" disabled={!admin} onClick={() => send("DELETE", { service })}>
                      End now
                    </button>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
      {admin ? (
        <form
          class="toolbar"
          onSubmit={(event) => {
            event.preventDefault();
            submit(event.currentTarget);
          }}
        >
          <label class="field">
            Service
            <select name="service" defaultValue={param("service") || services[0]}>
              {services.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          {FIELDS.map(({ name, example }) => (
            <label key={name} class="field">
              {name}
              <input name={name} placeholder={example} autocomplete="off" />
            </label>
          ))}
          <label class="field">
            For
            <input name="for" defaultValue="10m" size={4} required />
          </label>
          <button type="submit">Set</button>
        </form>
      ) : (
        <p class="muted">Changing them needs a token with the role admin.</p>
      )}
      {error && <Failure message={error} />}
    </Panel>
  );
}
