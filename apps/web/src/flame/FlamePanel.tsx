import type { ComponentChildren } from "preact";
import { useApi } from "../api/client";
import type { Flame } from "../api/types";
import { go, here, type Params, param, pick } from "../app/route";
import { Empty, Loaded } from "../parts/Loaded";
import { Notes, whyEmpty } from "../parts/Notes";
import { caption } from "./caption";
import { ServerFlame } from "./ServerFlame";

interface Props {
  route: string;
  params: Params;
  exactShare?: number;
  /** Ends the caption. */
  remark?: string;
  /** Controls beside the caption. */
  children?: ComponentChildren;
}

function isEmpty(flame: Flame): boolean {
  return !(flame.weight[0] > 0 || (flame.before?.[0] ?? 0) > 0);
}

/** Asks for a flame graph, and shows it with what it measures and what weakens it. */
export function FlamePanel({ route, params, exactShare, remark, children }: Props) {
  const question = { ...params, ...pick("inverted", "fold") };
  const answer = useApi<Flame>(route, question, { isEmpty });
  const inverted = param("inverted") === "true";
  return (
    <section class="panel grow">
      <Loaded answer={answer}>
        {(flame) =>
          isEmpty(flame) ? (
            <Empty>{whyEmpty(flame.notes)}</Empty>
          ) : (
            <>
              <header class="toolbar">
                <h2 class="caption">
                  {caption(flame)}
                  {remark}
                </h2>
                <span class="spring" />
                {children}
              </header>
              <Notes notes={flame.notes} />
              <ServerFlame flame={flame} route={route} params={question} exactShare={exactShare}>
                <button
                  type="button"
                  aria-pressed={inverted}
                  onClick={() => go(here({ inverted: inverted ? null : "true", zoom: null }))}
                >
                  Inverted
                </button>
              </ServerFlame>
            </>
          )
        }
      </Loaded>
    </section>
  );
}
