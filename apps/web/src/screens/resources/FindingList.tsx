import type { Finding } from "../../api/types";
import { endpointLink, link, pick, screenPath } from "../../app/route";
import { clock, shortFrame } from "../../format";
import { exactly } from "../../parts/FrameName";
import { Empty } from "../../parts/Loaded";
import { Sentence } from "../../parts/Sentence";
import { SourceLink } from "../../parts/SourceLink";

/** What a link to a finding's worst moment shows before and after it. */
const BEFORE_PEAK_MS = 20_000;
const AFTER_PEAK_MS = 10_000;

interface Props {
  findings: Finding[];
  service: string;
  /** What to say if there is none. */
  summary: string;
  brief?: boolean;
}

function endpointOf(evidence: Finding["evidence"], cost: Finding["cost"]): string {
  return typeof evidence.endpoint === "string" ? evidence.endpoint : (cost?.endpoint ?? "");
}

export function FindingList({ findings, service, summary, brief }: Props) {
  if (findings.length === 0) return <Empty>{summary}</Empty>;
  const filters = { ...pick("instance", "label"), service };
  return (
    <ol class={brief ? "findings brief" : "findings"}>
      {findings.map(({ code, severity, headline, details, message, cost, advice, frames, type, peak, evidence }) => (
        <li key={[code, frames[0], evidence.endpoint, evidence.call, evidence.pool].join()}>
          <b class={`badge ${severity}`}>{severity}</b>
          <p title={brief ? message : undefined}>
            <Sentence text={headline} /> {cost && <span class="muted">Costs {cost.text}.</span>}
          </p>
          {brief && (
            <p>
              <a
                href={
                  endpointOf(evidence, cost)
                    ? endpointLink(endpointOf(evidence, cost), filters)
                    : link("/resources", filters)
                }
              >
                {endpointOf(evidence, cost) ? `Open ${endpointOf(evidence, cost)}` : "The evidence"}
              </a>
            </p>
          )}
          {!brief && details && (
            <p>
              <Sentence text={details} />
            </p>
          )}
          {!brief && <p class="muted">{advice}</p>}
          {!brief && (
            <p class="toolbar">
              {frames
                .filter(() => code !== "explicit-gc")
                .map((frame) => (
                  <a
                    key={frame}
                    class="button"
                    href={
                      type
                        ? link("/profile", { ...filters, type, frame, search: exactly(frame) })
                        : typeof evidence.endpoint === "string"
                          ? endpointLink(evidence.endpoint, filters)
                          : link("/slow", { ...filters, culprit: frame })
                    }
                  >
                    <code>{shortFrame(frame)}</code>
                  </a>
                ))}
              {typeof evidence.caller === "string" && <SourceLink frame={evidence.caller} />}
              {code === "regression" && screenPath() !== "/compare" && (
                <a class="button" href={link("/compare", { service })}>
                  Compare the versions
                </a>
              )}
              {peak && (
                <a
                  class="button"
                  href={link("/profile", {
                    ...filters,
                    type,
                    from: Date.parse(peak) - BEFORE_PEAK_MS,
                    to: Date.parse(peak) + AFTER_PEAK_MS,
                  })}
                >
                  At its worst, {clock(peak)}
                </a>
              )}
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}
