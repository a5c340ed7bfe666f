import type { Finding } from "../../api/resources";
import { Empty } from "../../parts/Loaded";

export function FindingList({ findings, brief }: { findings: Finding[]; service: string; brief?: boolean }) {
  if (findings.length === 0) return <Empty>Nothing stands out.</Empty>;
  return (
    <ol class="findings">
      {findings.map((finding) => (
        <li key={finding.code + finding.message}>
          <b class={`badge ${finding.severity}`}>{finding.severity}</b>
          <p>{finding.message}</p>
          {!brief && <p class="muted">{finding.advice}</p>}
        </li>
      ))}
    </ol>
  );
}
