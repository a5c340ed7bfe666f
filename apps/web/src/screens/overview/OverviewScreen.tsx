import type { Service } from "../../api/types";
import { RemoveFile } from "../../app/OpenFiles";
import { link, param, rangeOf } from "../../app/route";
import type { ScreenProps } from "../../app/screen";
import { clock, count, digits, MISSING, quantity } from "../../format";
import { Panel } from "../../parts/Panel";
import { Sources, sourcesOf } from "../../parts/SourceLink";
import { type Column, Table } from "../../parts/Table";
import { AddData } from "./AddData";
import { ServiceGlance } from "./ServiceGlance";

/** A service with nothing in the chosen range is opened at the time for which it has data. */
function open(path: string, service: Service, type?: string): string {
  const range = service.instances > 0 ? {} : rangeOf(service);
  return link(path, { service: service.name, type, ...range });
}

const COLUMNS: Column<Service>[] = [
  {
    title: "Name",
    kind: "wide",
    value: ({ name }) => name,
    show: (service) => (
      <a href={open("/profile", service)}>
        <b>{service.name}</b>
      </a>
    ),
  },
  { title: "Last data", kind: "text", value: ({ to }) => to, show: ({ to }) => clock(to) },
  { title: "JVMs", value: ({ instances }) => instances },
  {
    title: "CPU",
    value: ({ cpuCores }) => cpuCores,
    show: (service) =>
      service.cpuCores === null ? (
        MISSING
      ) : (
        <a href={open("/profile", service, "cpu")}>
          {digits(service.cpuCores)} {digits(service.cpuCores) === "1" ? "core" : "cores"}
        </a>
      ),
  },
  {
    title: "Allocation",
    value: ({ allocBytesPerSecond }) => allocBytesPerSecond,
    show: (service) =>
      service.allocBytesPerSecond === null ? (
        MISSING
      ) : (
        <a href={open("/profile", service, "alloc")}>{quantity(service.allocBytesPerSecond, "bytes")}/s</a>
      ),
  },
  {
    title: "Requests",
    value: ({ requests }) => requests,
    show: (service) =>
      service.requests === 0 ? MISSING : <a href={open("/endpoints", service)}>{count(service.requests)}</a>,
  },
  {
    title: "Slow requests",
    value: ({ slowRequests }) => slowRequests,
    show: (service) =>
      service.requests === 0 ? MISSING : <a href={open("/slow", service)}>{count(service.slowRequests)}</a>,
  },
  {
    title: "Findings",
    kind: "text",
    value: ({ name }) => name,
    show: (service) => <a href={open("/resources", service)}>Diagnose</a>,
  },
];

const REMOVAL: Column<Service> = {
  title: "File",
  kind: "text",
  value: ({ labels }) => labels.file?.[0],
  show: ({ name, labels }) => labels.file && <RemoveFile name={name} />,
};

export function OverviewScreen({ config, services }: ScreenProps) {
  if (services.length === 0) return <AddData config={config} first />;
  const active = services
    .filter((service) => service.instances > 0)
    .sort((a, b) => (b.cpuCores ?? 0) - (a.cpuCores ?? 0));
  const shown = active.find((service) => service.name === param("service")) ?? active[0];
  return (
    <>
      <Panel title={config.files ? "Files" : "Services"}>
        <Table
          id="services"
          rows={services}
          columns={config.write && services.some(({ labels }) => labels.file) ? [...COLUMNS, REMOVAL] : COLUMNS}
        />
      </Panel>
      {shown && (
        <Sources.Provider value={sourcesOf(config, shown)}>
          <ServiceGlance service={shown} names={active.map((service) => service.name)} />
        </Sources.Provider>
      )}
      <AddData config={config} />
    </>
  );
}
