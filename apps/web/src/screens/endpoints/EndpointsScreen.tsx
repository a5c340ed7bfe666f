import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { Endpoint, Endpoints } from "../../api/types";
import { endpointLink, here, link, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { count, digits, MISSING, millis, quantity } from "../../format";
import { Field } from "../../parts/Field";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { type Column, Table } from "../../parts/Table";
import { EndpointCalls } from "./EndpointCalls";

function latency(title: string, of: (endpoint: Endpoint) => number | null): Column<Endpoint> {
  return { title, value: of, show: (endpoint) => millis(of(endpoint)) };
}

function callsPerRequest({ calls }: Endpoint): number {
  return calls.reduce((sum, { perRequest }) => sum + perRequest, 0);
}

/** The endpoint that the address names, or else the heaviest that makes calls. */
function chosen(endpoints: Endpoint[]): Endpoint | undefined {
  return endpoints.find(({ name }) => name === param("calls")) ?? endpoints.find(({ calls }) => calls.length > 0);
}

export function EndpointsScreen({ service }: ScreenProps) {
  const filters = pick("instance", "label");
  const answer = useApi<Endpoints>(
    "endpoints",
    { ...scope(), ...filters },
    { isEmpty: ({ endpoints }) => endpoints.length === 0 },
  );
  const profile = (request: string, type: string) => link("/profile", { ...filters, request, type });
  const cost = (
    title: string,
    type: string,
    unit: string,
    of: (endpoint: Endpoint) => number | null,
  ): Column<Endpoint> => ({
    title,
    value: of,
    show: (endpoint) => (
      <a href={of(endpoint) ? profile(endpoint.name, type) : undefined}>{quantity(of(endpoint), unit)}</a>
    ),
  });
  const columns: Column<Endpoint>[] = [
    {
      title: "Endpoint",
      kind: "wide",
      value: ({ name }) => name,
      show: ({ name }) => <a href={endpointLink(name)}>{name}</a>,
    },
    { title: "Requests", value: (endpoint) => endpoint.count, show: (endpoint) => count(endpoint.count) },
    {
      title: "Slow",
      value: ({ slowCount }) => slowCount,
      show: ({ name, slowCount }) => (
        <a href={slowCount ? link("/slow", { ...filters, request: name }) : undefined}>{count(slowCount)}</a>
      ),
    },
    { title: "Errors", value: ({ errors }) => errors, show: ({ errors }) => count(errors) },
    latency("Mean", ({ meanMs }) => meanMs),
    latency("≈ Median", ({ p50Ms }) => p50Ms),
    latency("≈ p90", ({ p90Ms }) => p90Ms),
    latency("≈ p99", ({ p99Ms }) => p99Ms),
    {
      title: "Calls a request",
      value: callsPerRequest,
      show: (endpoint) =>
        endpoint.calls.length === 0 ? (
          MISSING
        ) : (
          <a href={here({ calls: endpoint.name })}>{digits(callsPerRequest(endpoint))}</a>
        ),
    },
    cost("CPU a request", "cpu", "nanoseconds", ({ cpuNanosPerRequest }) => cpuNanosPerRequest),
    cost("Bytes a request", "alloc", "bytes", ({ bytesPerRequest }) => bytesPerRequest),
  ];
  const shown = chosen(answer.data?.endpoints ?? []);
  return (
    <>
      <div class="toolbar">
        <Field name="find" label="Name has" />
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
      </div>
      {shown && param("calls") && <EndpointCalls endpoint={shown} />}
      <Panel title="Endpoints, by the time that they took in all">
        <Loaded answer={answer}>
          {({ endpoints, notes }) =>
            endpoints.length === 0 ? (
              <Empty>{notes[0]?.message}</Empty>
            ) : (
              <>
                <Table
                  id="endpoints"
                  rows={endpoints.filter(({ name }) => name.toLowerCase().includes(param("find").toLowerCase()))}
                  columns={columns}
                />
                <Notes notes={notes} />
              </>
            )
          }
        </Loaded>
      </Panel>
      {shown && !param("calls") && <EndpointCalls endpoint={shown} />}
    </>
  );
}
