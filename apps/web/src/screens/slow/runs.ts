import type { TreeNode } from "../../api/types";

export interface Row {
  node: TreeNode;
  /** Grows only where the tree branches, so that a deep stack stays on the screen. */
  indent: number;
  /** The frames left out just above this one. */
  skipped: number;
  /** It runs on another thread than its caller. */
  handedOver: boolean;
}

/** Frames kept on each side of one that matters. */
const CONTEXT = 1;

/**
 * The rows of a call tree. Unless `all`, a frame is left out if it only passes time on to its one callee, and is not
 * next to one that does more: that has self time, branches, changes thread, or is the culprit.
 */
export function rowsOf(tree: TreeNode[], culprit: string | null, all: boolean): Row[] {
  const parents: number[] = [];
  const callees = tree.map(() => 0);
  const open: number[] = [];
  tree.forEach((node, index) => {
    while (open.length > 0 && tree[open[open.length - 1]].depth >= node.depth) open.pop();
    parents.push(open.at(-1) ?? -1);
    if (open.length > 0) callees[parents[index]]++;
    open.push(index);
  });
  const handedOver = (index: number) => parents[index] >= 0 && tree[parents[index]].thread !== tree[index].thread;
  const matters = tree.map(
    (node, index) => node.selfMs > 0 || callees[index] !== 1 || node.name === culprit || handedOver(index),
  );
  const indents: number[] = [];
  const rows: Row[] = [];
  let skipped = 0;
  tree.forEach((node, index) => {
    const parent = parents[index];
    indents.push(parent < 0 ? 0 : indents[parent] + (callees[parent] > 1 || handedOver(index) ? 1 : 0));
    if (
      all ||
      parent < 0 ||
      callees[parent] > 1 ||
      matters.slice(Math.max(index - CONTEXT, 0), index + CONTEXT + 1).includes(true)
    ) {
      rows.push({ node, indent: indents[index], skipped, handedOver: handedOver(index) });
      skipped = 0;
    } else skipped++;
  });
  return rows;
}
