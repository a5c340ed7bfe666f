import assert from "node:assert/strict";
import { test } from "node:test";
import type { Flame } from "../src/api/types";
import { colorOf, INK, MATCH } from "../src/flame/colors";
import { foldLibraries, graft, invert } from "../src/flame/reshape";
import { FlameTree, search } from "../src/flame/tree";

type Row = [depth: number, name: string, weight: number, self: number];

function treeOf(rows: Row[]): FlameTree {
  const names = [...new Set(rows.map((row) => row[1]))];
  const flame: Flame = {
    type: "cpu",
    unit: "nanoseconds",
    total: rows[0][2],
    samples: 1,
    names,
    kinds: names.map((name) => (name.startsWith("lib") ? "library" : "app")),
    depth: rows.map((row) => row[0]),
    name: rows.map((row) => names.indexOf(row[1])),
    weight: rows.map((row) => row[2]),
    self: rows.map((row) => row[3]),
    prunedNodes: 0,
    notes: [],
  };
  return new FlameTree(flame);
}

function rowsOf(tree: FlameTree): Row[] {
  const { depth, weight, self } = tree.flame;
  return depth.map((level, node) => [level, tree.name(node), weight[node], self[node]]);
}

const served: Row[] = [
  [0, "all", 10, 0],
  [1, "lib.serve", 10, 1],
  [2, "lib.get", 6, 2],
  [3, "handle", 4, 4],
  [2, "lib.post", 3, 0],
  [3, "handle", 3, 3],
];

test("a position finds the frame that covers it, and none in self time", () => {
  const tree = treeOf(served);
  assert.deepEqual(tree.path(tree.nodeAt(3, 6.5)), ["lib.serve", "lib.post", "handle"]);
  assert.equal(tree.nodeAt(3, 5), -1);
});

test("a search counts a stack once however many of its frames match", () => {
  const tree = treeOf(served);
  assert.equal(tree.matchedWeight(search(tree.flame.names, "get|handle")), 9);
  assert.equal(tree.matchedWeight(search(tree.flame.names, "(")), 0);
});

test("folding merges what a library calls and keeps the total", () => {
  assert.deepEqual(rowsOf(foldLibraries(treeOf(served))), [
    [0, "all", 10, 0],
    [1, "lib.serve", 10, 3],
    [2, "handle", 7, 7],
  ]);
});

test("grafting fills in a pruned part and leaves the rest", () => {
  const pruned = treeOf(served.filter((_, node) => node !== 3));
  const detail = treeOf([[0, "all", 6, 0], [1, "lib.serve", 6, 0], served[2], served[3]]);
  assert.equal(pruned.isPruned(2), true);
  const whole = graft(pruned, 2, detail);
  assert.deepEqual(rowsOf(whole), served);
  assert.equal(whole.isPruned(0), false);
});

test("a stack of 30,000 frames is laid out, folded and has a key for each", () => {
  const tree = treeOf(Array.from({ length: 30_000 }, (_, depth) => [depth, "again", 1, depth === 29_999 ? 1 : 0]));
  assert.equal(tree.nodeAt(29_999, 0.5), 29_999);
  assert.equal(foldLibraries(tree).count, 30_000);
  assert.equal(new Set(tree.key).size, 30_000);
});

test("inverting puts each leaf at the root, with its callers under it", () => {
  const tree = treeOf([
    [0, "all", 10, 0],
    [1, "a", 7, 2],
    [2, "leaf", 5, 5],
    [1, "leaf", 3, 3],
  ]);
  assert.deepEqual(rowsOf(invert(tree)), [
    [0, "all", 10, 0],
    [1, "a", 2, 2],
    [1, "leaf", 8, 8],
    [2, "a", 5, 0],
  ]);
});

/** WCAG's relative luminance, of a colour as `#rrggbb` or `hsl(h s% l%)`. */
function luminance(color: string): number {
  const [hue, saturation, lightness] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const reach = (saturation / 100) * Math.min(lightness / 100, 1 - lightness / 100);
  const channel = (turn: number) => lightness / 100 - reach * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
  const rgb = color.startsWith("#")
    ? [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16) / 255)
    : [0, 8, 4].map((start) => channel((start + hue / 30) % 12));
  const [red, green, blue] = rgb.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("text on every frame has the contrast of WCAG AA, in both themes", () => {
  const { flame } = treeOf([
    [0, "all", 9, 0],
    [1, "names", 9, 9],
  ]);
  const trees = [
    ...(["app", "library", "jdk", "native", "kernel", "synthetic"] as const).map(
      (kind) => new FlameTree({ ...flame, kinds: [kind, kind] }),
    ),
    ...[0, 9, 900].map((before) => new FlameTree({ ...flame, before: [before, before] })),
  ];
  for (const dark of [false, true]) {
    for (const color of [MATCH, ...trees.flatMap((tree) => [0, 1].map((node) => colorOf(tree, node, 1, dark)))]) {
      assert.ok((luminance(color) + 0.05) / (luminance(INK) + 0.05) >= 4.5, color);
    }
  }
});
