import { useApi } from "../api/client";
import type { Timeline } from "../api/types";
import type { Params } from "../app/route";
import { digits, quantity } from "../format";
import { Empty, Loaded } from "../parts/Loaded";
import { typeLabel } from "../parts/TypeTabs";
import { Chart } from "./Chart";

interface Props {
  params: Params;
  marked?: [from: number, to: number];
  onRange?(from: number, to: number): void;
}

/** A profile's weight a second, against time. Time spent a second is a number of cores, or of threads. A level is shown as it is. */
export function TimelineChart({ params, marked, onRange }: Props) {
  const answer = useApi<Timeline>("timeline", params, {
    isEmpty: ({ values }) => values.every((value) => value === null),
  });
  return (
    <div class="timeline">
      <Loaded answer={answer}>
        {({ type, unit, event, from, to, stepMs, level, values, deploys }) => {
          // Only JFR and OTLP date their samples. Any other file is stored at one moment.
          if (!level && !/^(jdk|profiler|datadog)\.|^otlp$|^$/.test(event) && values.filter(Boolean).length <= 1) {
            return <Empty>This profile does not say when each sample was taken, so it has no timeline.</Empty>;
          }
          const isTime = unit === "nanoseconds";
          const perSecond = level ? 1 : 1000 / stepMs / (isTime ? 1e9 : 1);
          const series = {
            label: level ? "held" : !isTime ? "a second" : type === "cpu" ? "cores" : "threads",
            color: "#e8822b",
            style: level ? ("dots" as const) : ("bars" as const),
            bytes: unit === "bytes",
            values: values.map((value) => (value === null ? null : value * perSecond)),
            format: (value: number) => (isTime ? digits(value) : quantity(value, unit)),
          };
          const times = values.map((_, step) => from + step * stepMs);
          return (
            <Chart
              label={typeLabel(type)}
              times={times}
              from={from}
              to={to}
              series={[series]}
              height={72}
              marked={marked}
              deploys={deploys}
              onRange={onRange}
            />
          );
        }}
      </Loaded>
    </div>
  );
}
