import { useApi } from "../../api/client";
import type { Findings, Service, SlowList } from "../../api/types";
import { link, scope } from "../../app/route";
import { FlamePanel } from "../../flame/FlamePanel";
import { Choice } from "../../parts/Field";
import { Empty, Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { FindingList } from "../resources/FindingList";
import { GroupTable } from "../slow/GroupTable";

const ROWS = 5;

/** What stands out in one service: its findings, its slow requests and its profile. */
export function ServiceGlance({ service: { name }, names }: { service: Service; names: string[] }) {
  const params = { ...scope(), service: name };
  const findings = useApi<Findings>("findings", params);
  const slow = useApi<SlowList>(
    "slow-requests",
    { ...params, limit: 1, tail: "false" },
    { isEmpty: (list) => list.count === 0 },
  );
  return (
    <>
      {names.length > 1 && (
        <div class="toolbar">
          <Choice name="service" label="A closer look at" value={name} options={names} />
        </div>
      )}
      <div class="halves">
        <Panel title="Why requests are slow" aside={<a href={link("/slow", params)}>All slow requests</a>}>
          <Loaded answer={slow}>
            {({ groups, summary }) =>
              groups.length === 0 ? (
                <Empty>{summary}</Empty>
              ) : (
                <GroupTable groups={groups.slice(0, ROWS)} service={name} brief />
              )
            }
          </Loaded>
        </Panel>
        <Panel title="Top findings" aside={<a href={link("/resources", params)}>All findings</a>}>
          <Loaded answer={findings}>
            {(all) => <FindingList findings={all.findings.slice(0, 3)} service={name} summary={all.summary} brief />}
          </Loaded>
        </Panel>
      </div>
      <div class="tall">
        <FlamePanel route="flame" params={params}>
          <a href={link("/profile", params)}>Open the profile</a>
        </FlamePanel>
      </div>
    </>
  );
}
