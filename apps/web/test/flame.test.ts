import assert from "node:assert/strict";
import { test } from "node:test";
import type { Flame } from "../src/api/types";
import { foldLibraries, graft } from "../src/flame/reshape";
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
