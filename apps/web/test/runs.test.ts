import assert from "node:assert/strict";
import { test } from "node:test";
import { rowsOf } from "../src/screens/slow/runs";

const names = ["run", "a", "b", "c", "d", "sleep"];
const chain = names.map((name, depth) => ({
  depth,
  name,
  line: 0,
  thread: "main",
  totalMs: 9,
  selfMs: name === "sleep" ? 9 : 0,
}));

test("frames that only pass time on are counted, not listed", () => {
  const rows = rowsOf(chain, null, false).map(({ node, skipped }) => [node.name, skipped]);
  assert.deepEqual(rows, [
    ["run", 0],
    ["d", 3],
    ["sleep", 0],
  ]);
});

test("the culprit is always listed", () => {
  assert.deepEqual(
    rowsOf(chain, "b", false).map(({ node }) => node.name),
    names,
  );
});
