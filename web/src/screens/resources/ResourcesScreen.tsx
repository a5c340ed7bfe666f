import { useApi } from "../../api/client";
import type { Findings } from "../../api/resources";
import { param, scope } from "../../app/route";
import { Loaded } from "../../parts/Loaded";
import { Panel } from "../../parts/Panel";
import { FindingList } from "./FindingList";

export function ResourcesScreen() {
  const answer = useApi<Findings>("findings", scope());
  return (
    <Panel title="Findings">
      <Loaded answer={answer}>
        {({ findings }) => <FindingList findings={findings} service={param("service")} />}
      </Loaded>
    </Panel>
  );
}
