import type { Note } from "./flame";

export type Part = "cpu" | "runQueue" | "lock" | "io" | "wait" | "gc" | "queued" | "unobserved";

export interface SlowSummary {
  id: string;
  service: string;
  instance: string;
  name: string;
  traceId: string | null;
  spanId: string | null;
  labels: Record<string, string>;
  start: string;
  durationMs: number;
  thresholdMs: number;
  finished: boolean;
  cause: Part;
  culprit: string | null;
  breakdown: Record<Part, number>;
  deadlock: string[];
}

export interface SlowGroup {
  name: string;
  cause: Part;
  culprit: string | null;
  count: number;
  totalMs: number;
  medianMs: number;
  maxMs: number;
  example: string;
}

export interface SlowList {
  requests: SlowSummary[];
  count: number;
  groups: SlowGroup[];
  notes: Note[];
}

export interface TreeNode {
  depth: number;
  name: string;
  line: number;
  thread: string;
  totalMs: number;
  selfMs: number;
}

export interface LaneSpan {
  thread: string;
  startMs: number;
  endMs: number;
  kind: Part;
  frame: string | null;
}

export interface SlowDetail extends SlowSummary {
  summary: string;
  stack: string[];
  lockOwners: { thread: string; lockClass: string; waitedMs: number; stack: string[] }[];
  tree: TreeNode[];
  timeline: LaneSpan[];
  notes: Note[];
}
