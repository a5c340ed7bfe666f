import { useApi } from "../../api/client";
import { labelPairs } from "../../api/service";
import type { Endpoint, Endpoints, Findings, SlowList } from "../../api/types";
import type { Params } from "../../app/route";
import { link, param, pick, scope } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { FlamePanel } from "../../flame/FlamePanel";
import { count, millis, quantity } from "../../format";
import { EndpointField } from "../../parts/EndpointField";
import { Field } from "../../parts/Field";
import { Empty, Loaded } from "../../parts/Loaded";
import { Notes } from "../../parts/Notes";
import { Panel } from "../../parts/Panel";
import { currentType, TypeTabs } from "../../parts/TypeTabs";
import { FindingList } from "../resources/FindingList";
import { GroupTable } from "../slow/GroupTable";
import { EndpointCalls } from "./EndpointCalls";
import { LatencyPanel } from "./LatencyPanel";

const CAUSES = 8;

/** One endpoint: how its latency went, what it calls, why it is slow, and what it costs. */
export function EndpointScreen({ service }: ScreenProps) {
  const name = param("request");
  const params = { ...scope(), ...pick("instance", "label"), request: name };
  const answer = useApi<Endpoints>("endpoints", params);
  return (
    <>
      <div class="toolbar">
        <EndpointField />
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <Field name="label" label="Label" placeholder="key=value" suggestions={labelPairs(service)} />
      </div>
      <Loaded answer={answer}>
        {({ endpoints, notes }) => {
          const endpoint = endpoints.find((one) => one.name === name);
          if (!endpoint) {
            return (
              <section class="panel">
                <Empty>
                  {name ? `No request named ${name} was counted in this time range.` : "Choose an endpoint."}
                </Empty>
              </section>
            );
          }
          return (
            <>
              <section class="panel">
                <Figures endpoint={endpoint} />
                <EndpointFindings params={params} />
                <Notes notes={notes} />
              </section>
              <LatencyPanel params={params} />
              <EndpointCalls endpoint={endpoint} />
              <Causes params={params} />
              <div class="toolbar">
                <TypeTabs service={service} />
              </div>
              <div class="tall">
                <FlamePanel route="flame" params={{ ...params, type: currentType(service) }}>
                  <a href={link("/profile", { ...params, type: currentType(service) })}>Open the profile</a>
                </FlamePanel>
              </div>
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Figures({ endpoint }: { endpoint: Endpoint }) {
  const figures = {
    requests: count(endpoint.count),
    slow: count(endpoint.slowCount),
    errors: count(endpoint.errors),
    mean: millis(endpoint.meanMs),
    "≈ median": millis(endpoint.p50Ms),
    "≈ p99": millis(endpoint.p99Ms),
    "CPU a request": quantity(endpoint.cpuNanosPerRequest, "nanoseconds"),
    "bytes a request": quantity(endpoint.bytesPerRequest, "bytes"),
  };
  return (
    <>
      <h2 class="title">{endpoint.name}</h2>
      <ul class="legend">
        {Object.entries(figures).map(([label, value]) => (
          <li key={label}>
            {label} <b>{value}</b>
          </li>
        ))}
      </ul>
    </>
  );
}

/** The service's findings that name this endpoint. */
function EndpointFindings({ params }: { params: Params }) {
  const all = useApi<Findings>("findings", { ...params, request: null }).data?.findings ?? [];
  const own = all.filter(({ evidence, cost }) => [evidence.endpoint, cost?.endpoint].includes(params.request));
  return own.length === 0 ? null : <FindingList findings={own} service={param("service")} summary="" />;
}

function Causes({ params }: { params: Params }) {
  const answer = useApi<SlowList>("slow-requests", { ...params, limit: 1 });
  return (
    <Panel title="Why its requests are slow" aside={<a href={link("/slow", params)}>All slow requests</a>}>
      <Loaded answer={answer}>
        {({ groups, summary }) =>
          groups.length === 0 ? (
            <Empty>{summary}</Empty>
          ) : (
            <GroupTable groups={groups.slice(0, CAUSES)} service={param("service")} />
          )
        }
      </Loaded>
    </Panel>
  );
}
