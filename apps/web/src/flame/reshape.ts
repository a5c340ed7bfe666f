import type { Flame } from "../api/types";
import { FlameTree } from "./tree";

/** Folds each run of library and JDK frames into its first frame. For a page with no server to do it. */
export function foldLibraries(tree: FlameTree): FlameTree {
  const { flame } = tree;
  const isLibrary = (node: number) => tree.kind(node) !== "app" && tree.kind(node) !== "synthetic";
  const before: number[] = [];
  const folded: Flame = { ...flame, depth: [], name: [], weight: [], self: [], before: flame.before && before };
  const pending = tree.count > 0 ? [{ depth: 0, nodes: [0] }] : [];
  for (let group = pending.pop(); group; group = pending.pop()) {
    const { depth, nodes } = group;
    const callees = new Map<number, number[]>();
    const inside = [...nodes];
    for (const node of inside) {
      for (const child of tree.children(node)) {
        if (isLibrary(node) && isLibrary(child)) inside.push(child);
        else if (callees.has(flame.name[child])) callees.get(flame.name[child])?.push(child);
        else callees.set(flame.name[child], [child]);
      }
    }
    folded.depth.push(depth);
    folded.name.push(flame.name[nodes[0]]);
    folded.weight.push(sum(flame.weight, nodes));
    folded.self.push(sum(flame.self, inside));
    if (flame.before) before.push(sum(flame.before, nodes));
    for (const same of [...callees.values()].reverse()) pending.push({ depth: depth + 1, nodes: same });
  }
  return new FlameTree(folded);
}

/** With the leaves at the root. For a page with no server to do it. */
export function invert(tree: FlameTree): FlameTree {
  const { flame } = tree;
  const ownBefore = (node: number) =>
    flame.before ? Math.max(0, flame.before[node] - sum(flame.before, tree.children(node))) : 0;
  const own = (node: number) => Math.max(0, flame.weight[node] - sum(flame.weight, tree.children(node)));
  const stacks = Array.from({ length: tree.count }, (_, node) => ({
    at: node,
    weight: own(node),
    before: ownBefore(node),
  })).filter(({ at, weight, before }) => at > 0 && weight + before > 0);
  const before: number[] = [];
  const inverted: Flame = {
    ...flame,
    depth: [],
    name: [],
    weight: [],
    self: [],
    ending: null,
    before: flame.before && before,
  };
  const pending = [{ depth: 0, name: flame.name[0], stacks }];
  for (let group = pending.pop(); group; group = pending.pop()) {
    const callers = new Map<number, typeof stacks>();
    for (const stack of group.stacks.filter(({ at }) => at > 0)) {
      const name = flame.name[stack.at];
      if (!callers.has(name)) callers.set(name, []);
      callers.get(name)?.push({ ...stack, at: tree.parent[stack.at] });
    }
    const weight = group.stacks.reduce((total, stack) => total + stack.weight, 0);
    inverted.depth.push(group.depth);
    inverted.name.push(group.name);
    inverted.weight.push(weight);
    inverted.self.push(group.depth === 1 ? weight : 0);
    before.push(group.stacks.reduce((total, stack) => total + stack.before, 0));
    for (const [name, same] of [...callers].reverse()) pending.push({ depth: group.depth + 1, name, stacks: same });
  }
  return new FlameTree(inverted);
}

function sum(values: number[], nodes: number[]): number {
  return nodes.reduce((total, node) => total + values[node], 0);
}

/** Replaces what lies below a node with the same part of a graph that was loaded for that node alone. */
export function graft(tree: FlameTree, node: number, detail: FlameTree): FlameTree {
  const top = detail.key.indexOf(tree.key[node]);
  if (top < 0) return tree;
  const [outer, inner] = [tree.flame, detail.flame];
  const splice = (kept: number[], added: number[]) =>
    kept.slice(0, node + 1).concat(added.slice(top + 1, detail.end[top]), kept.slice(tree.end[node]));
  // A live profile may have grown between the two answers; the detail is fitted into the room that it has.
  const fit = (values: number[], room: number, taken: number) =>
    taken === room || taken === 0 ? values : values.map((value) => (value * room) / taken);
  const fitAfter = (values: number[]) => fit(values, outer.weight[node], inner.weight[top]);
  const spliceOwn = (kept: number[], added: number[]) => {
    const values = splice(kept, fitAfter(added));
    values[node] = fitAfter(added)[top];
    return values;
  };
  return new FlameTree({
    ...outer,
    names: outer.names.concat(inner.names),
    kinds: outer.kinds.concat(inner.kinds),
    depth: splice(outer.depth, inner.depth),
    name: splice(
      outer.name,
      inner.name.map((name) => name + outer.names.length),
    ),
    weight: splice(outer.weight, fitAfter(inner.weight)),
    self: spliceOwn(outer.self, inner.self),
    ending: outer.ending && inner.ending && spliceOwn(outer.ending, inner.ending),
    before:
      outer.before && inner.before && splice(outer.before, fit(inner.before, outer.before[node], inner.before[top])),
  });
}
