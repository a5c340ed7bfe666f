import { type ComponentChildren, Fragment } from "preact";
import type { TreeNode } from "../../api/types";
import { go, here, param } from "../../app/route";
import { count, millis } from "../../format";
import { FrameName } from "../../parts/FrameName";
import { Panel } from "../../parts/Panel";
import { SourceLink } from "../../parts/SourceLink";
import { Meter } from "../../parts/Table";
import { rowsOf } from "./runs";

interface Props {
  tree: TreeNode[];
  durationMs: number;
  culprit: string | null;
  children: ComponentChildren;
}

const MOST_INDENT = 30;

export function CallTree({ tree, durationMs, culprit, children }: Props) {
  const all = param("frames") === "all";
  const toggle = (
    <button type="button" aria-pressed={all} onClick={() => go(here({ frames: all ? null : "all" }))}>
      Every frame
    </button>
  );
  return (
    <Panel title="Call tree" aside={[toggle, children]}>
      <div class="table" tabIndex={0}>
        <table id="tree">
          <thead>
            <tr>
              <th class="wide">Frame</th>
              <th class="number">Total</th>
              <th class="number">Self</th>
            </tr>
          </thead>
          <tbody>
            {rowsOf(tree, culprit, all).map(({ node, indent, skipped, handedOver }, index) => {
              const style = { paddingLeft: `${8 + 18 * Math.min(indent, MOST_INDENT)}px` };
              return (
                <Fragment key={index}>
                  {skipped > 0 && (
                    <tr class="skipped">
                      <td colSpan={3} style={style}>
                        ⋮ {count(skipped)} more {skipped === 1 ? "frame" : "frames"}
                      </td>
                    </tr>
                  )}
                  <tr class={node.name === culprit ? "culprit" : undefined}>
                    <td class="wide" style={style}>
                      <div class="tree-frame">
                        {handedOver && node.thread && <b class="badge">on {node.thread}</b>}
                        <FrameName name={node.line > 0 ? `${node.name}:${node.line}` : node.name} />
                        {node.line > 0 && <SourceLink frame={`${node.name}:${node.line}`} />}
                      </div>
                    </td>
                    <td class="number">
                      <Meter share={node.totalMs / durationMs}>{millis(node.totalMs)}</Meter>
                    </td>
                    <td class="number">{node.selfMs > 0 && <b>{millis(node.selfMs)}</b>}</td>
                  </tr>
                </Fragment>
              );
            })}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}
