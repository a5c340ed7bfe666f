import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Config, Service } from "../api/types";
import { param } from "../app/route";
import { shortFrame } from "../format";

interface SourcePlace {
  template: string | null;
  service: string;
  version: string;
  appPackages: string[];
}

/** Where the frames of the screen's service have their source. */
export const Sources = createContext<SourcePlace | null>(null);

/** The version is that of the filter or the request, or else the service's latest. */
export function sourcesOf(config: Config, service: Service | undefined, version?: string): SourcePlace {
  const filtered = /^(?:service\.)?version=(.+)/.exec(param("label"))?.[1];
  return {
    template: config.sourceUrl,
    service: service?.name ?? "",
    version: version ?? filtered ?? service?.deploys.at(-1)?.version ?? service?.labels.version?.[0] ?? "HEAD",
    appPackages: service?.appPackages ?? [],
  };
}

/** A link to the source of an application's frame, such as `com.shop.Cart.total:12`. Nothing for any other frame. */
export function SourceLink({ frame }: { frame: string }) {
  const place = useContext(Sources);
  const parts = /^((?:[\w$]+\.)*[A-Z]\w*)((?:\$[\w$]*)?)\.([^.:]+)(?::(\d+))?$/.exec(frame);
  if (!place?.template || !parts || frame.includes("$$")) return null;
  const { template, appPackages, service, version } = place;
  const own =
    appPackages.length > 0
      ? appPackages.some((prefix) => frame.startsWith(prefix))
      : !/^(java|javax|jdk|sun)\./.test(frame);
  if (!own) return null;
  const [, outer, inner, method, line = "1"] = parts;
  const path = `${outer.replaceAll(".", "/")}.java`;
  const values = new Map(
    Object.entries({ path, file: path.replace(/.*\//, ""), class: outer + inner, method, line, service, version }),
  );
  const href = template.replace(
    /\{(\w+)}/g,
    (whole, name) => values.get(name)?.split("/").map(encodeURIComponent).join("/") ?? whole,
  );
  return (
    <a class="source" href={href} target="_blank" rel="noreferrer" aria-label={`Source of ${frame}`}>
      source
    </a>
  );
}

/** A frame in short, with the link to its source. */
export function Place({ frame }: { frame: string }) {
  return (
    <span class="place">
      <code title={frame}>{shortFrame(frame)}</code>
      <SourceLink frame={frame} />
    </span>
  );
}
