import type { Flame, FrameKind } from "../api/types";

/**
 * A flame graph laid out for drawing. Nodes are in pre-order, so node `n`'s subtree is the range `[n, end[n])`.
 * Nothing here recurses: a stack may be 30,000 frames deep.
 */
export class FlameTree {
  readonly count: number;
  readonly parent: Int32Array;
  readonly end: Int32Array;
  /** A node's extent. In a comparison it is both sides together, so that what vanished can still be seen. */
  readonly size: Float64Array;
  readonly left: Float64Array;
  /** A hash of the names from the root, which names a node in a URL however deep it is. */
  readonly key: Uint32Array;

  constructor(readonly flame: Flame) {
    const count = flame.depth.length;
    this.count = count;
    this.parent = new Int32Array(count);
    this.end = new Int32Array(count).fill(count);
    this.size = new Float64Array(count);
    this.left = new Float64Array(count);
    this.key = new Uint32Array(count);
    const nameHashes = flame.names.map(hash);
    const nextLeft = new Float64Array(count);
    const open: number[] = [];
    for (let node = 0; node < count; node++) {
      while (open.length > flame.depth[node]) this.end[open.pop() as number] = node;
      const parent = open.length > 0 ? open[open.length - 1] : -1;
      this.parent[node] = parent;
      this.size[node] = flame.weight[node] + (flame.before?.[node] ?? 0);
      if (parent >= 0) {
        this.left[node] = nextLeft[node] = nextLeft[parent];
        nextLeft[parent] += this.size[node];
        this.key[node] = mix(this.key[parent], nameHashes[flame.name[node]]);
      }
      open.push(node);
    }
  }

  name(node: number): string {
    return this.flame.names[this.flame.name[node]];
  }

  kind(node: number): FrameKind {
    return this.flame.kinds[this.flame.name[node]];
  }

  /** The names from below the root down to the node. */
  path(node: number): string[] {
    const names: string[] = [];
    for (let at = node; at > 0; at = this.parent[at]) names.push(this.name(at));
    return names.reverse();
  }

  children(node: number): number[] {
    const children: number[] = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) children.push(child);
    return children;
  }

  /** The node at a depth that covers a position, or -1. */
  nodeAt(depth: number, position: number): number {
    let node = 0;
    while (node < this.count) {
      if (position < this.left[node] || position >= this.left[node] + this.size[node]) node = this.end[node];
      else if (this.flame.depth[node] === depth) return node;
      else node++;
    }
    return -1;
  }

  /** Whether some of the node's weight is in frames that were left out. */
  isPruned(node: number): boolean {
    let shown = 0;
    const ending = this.flame.ending ?? this.flame.self;
    for (let at = node; at < this.end[node]; at++) shown += ending[at];
    return shown < this.flame.weight[node] * (1 - 1e-9);
  }

  /** The weight of the stacks that hold a matching frame, each counted once. */
  matchedWeight(matches: Uint8Array, weights = this.flame.weight): number {
    let weight = 0;
    let node = 1;
    while (node < this.count) {
      if (matches[this.flame.name[node]]) {
        weight += weights[node];
        node = this.end[node];
      } else node++;
    }
    return weight;
  }
}

function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value;
}

function mix(parent: number, name: number): number {
  const value = Math.imul(parent ^ (parent >>> 15), 0x9e3779b1) + name;
  return Math.imul(value ^ (value >>> 13), 0x85ebca6b);
}

/** By frame: whether a search finds it. Text that is no regular expression is looked for as it stands. */
export function search(names: string[], text: string): Uint8Array {
  const pattern = isPattern(text) ? new RegExp(text, "i") : null;
  const finds = (name: string) => pattern?.test(name) || name.includes(text);
  return Uint8Array.from(names, (name) => Number(finds(name)));
}

export function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}
