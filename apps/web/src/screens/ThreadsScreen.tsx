import { useApi } from "../api/client";
import type { ThreadTimeline } from "../api/types";
import type { Params } from "../app/route";
import { link, param, pick, scope } from "../app/route";
import type { ScreenProps } from "../app/screen";
import { HeatMap } from "../charts/HeatMap";
import { TimelineChart } from "../charts/TimelineChart";
import { count, millis, quantity } from "../format";
import { EndpointField } from "../parts/EndpointField";
import { Field } from "../parts/Field";
import { exactly } from "../parts/FrameName";
import { Empty, Loaded } from "../parts/Loaded";
import { Notes, whyEmpty } from "../parts/Notes";
import { Panel } from "../parts/Panel";
import { currentType, TypeTabs, typeLabel } from "../parts/TypeTabs";

/** What each thread did when, from the samples that are stored. */
export function ThreadsScreen({ service }: ScreenProps) {
  const filters = { ...pick("request", "thread", "instance", "label"), type: currentType(service) };
  const params = { ...scope(), ...filters };
  const answer = useApi<ThreadTimeline>("timeline/threads", params, { isEmpty: ({ threads }) => threads.length === 0 });
  const profile = (name: string, range: Params = {}) =>
    link("/profile", { ...filters, thread: exactly(name), ...range });
  return (
    <>
      <div class="toolbar">
        <TypeTabs service={service} />
        <Field name="thread" label="Thread" placeholder="regex" />
        <Field name="instance" label="Instance" suggestions={service?.labels.instance} />
        <EndpointField />
      </div>
      <section class="panel">
        <TimelineChart params={params} />
      </section>
      <Loaded answer={answer}>
        {({ type, unit, from, to, stepMs, threads, threadCount, notes }) => {
          if (threads.every(({ name }) => !name)) {
            return (
              <section class="panel">
                <Empty>{threads.length === 0 ? whyEmpty(notes) : "These samples do not name their threads."}</Empty>
              </section>
            );
          }
          const most = Math.max(...threads.map(({ values }) => Math.max(...values)));
          const several = !param("instance") && (service?.instances ?? 0) > 1;
          return (
            <Panel
              title={`${typeLabel(type)} by thread, in steps of ${millis(stepMs)}`}
              aside={
                <span class="muted">
                  {threadCount > threads.length && `The heaviest ${threads.length} of ${count(threadCount)}. `}
                  {several && "Threads of one name in several JVMs are added. "}
                  The strongest colour is {quantity(most, unit)}; a cell opens its profile.
                </span>
              }
            >
              <HeatMap
                id="threads"
                rows={threads.map(({ name, total, values }) => ({
                  name: name || "[unknown thread]",
                  href: profile(name),
                  values,
                  remark: quantity(total, unit),
                }))}
                from={from}
                to={to}
                stepMs={stepMs}
                strength={(value) => value / most}
                describe={(value) => quantity(value, unit)}
                open={(row, start, end) => profile(threads[row].name, { from: start, to: end })}
              />
              <Notes notes={notes} />
            </Panel>
          );
        }}
      </Loaded>
    </>
  );
}
