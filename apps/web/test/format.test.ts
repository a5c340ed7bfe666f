import assert from "node:assert/strict";
import { test } from "node:test";
import { change, quantity, shortFrame } from "../src/format";

test("quantities carry their unit, and an unknown one is not zero", () => {
  assert.equal(quantity(1_530_000_000, "nanoseconds"), "1.53 s");
  assert.equal(quantity(3 * 1024 * 1024, "bytes"), "3 MB");
  assert.equal(quantity(0, "bytes"), "0");
  assert.equal(quantity(null, "bytes"), "–");
});

test("a change is relative to what was before", () => {
  assert.equal(change(200, 150), "−25.0%");
  assert.equal(change(0, 1), "new");
});

test("only Java frames lose their package", () => {
  assert.equal(shortFrame("java.util.HashMap$TreeNode.find"), "HashMap$TreeNode.find");
  assert.equal(shortFrame("[JVM: GC]"), "[JVM: GC]");
});
