import type { Note } from "./flame";

export type Part = "cpu" | "runQueue" | "lock" | "io" | "wait" | "gc" | "queued" | "unobserved";

export type CallPattern = "repeated" | "row-lock" | "pool" | "slow";

/** What a request's and an endpoint's calls of one kind and name both have. */
export interface Call {
  kind: string;
  name: string;
  shortName: string;
  count: number;
  maxMs: number;
  errors: number;
  caller: string | null;
  rowLockMs: number;
  rowLockHolder: string | null;
}

export interface RequestCall extends Call {
  totalMs: number;
  pattern: CallPattern | null;
}

/** The time for which one pool's queue held a request up with one kind of task. */
export interface QueueWait {
  pool: string | null;
  task: string | null;
  waitedMs: number;
  busyWith: { frame: string | null; request: string | null; share: number }[];
}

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
  /** Not slow, but an outlier of its endpoint. */
  tail: boolean;
  status: string | null;
  failed: boolean;
  cause: Part;
  culprit: string | null;
  breakdown: Record<Part, number>;
  deadlock: string[];
  calls: RequestCall[];
  dominantCall: RequestCall | null;
  queues: QueueWait[];
}

export interface SlowGroup {
  name: string;
  cause: Part;
  culprit: string | null;
  dominantCall: RequestCall | null;
  tail: boolean;
  count: number;
  totalMs: number;
  medianMs: number;
  maxMs: number;
  example: string;
}

export interface SlowList {
  /** How many there are, or why there are none. */
  summary: string;
  requests: SlowSummary[];
  /** Tail samples included. */
  count: number;
  tailCount: number;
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
  /** An index into the request's calls. */
  call: number | null;
}

export interface SlowDetail extends SlowSummary {
  summary: string;
  stack: string[];
  lockOwners: { thread: string; lockClass: string; waitedMs: number; stack: string[] }[];
  tree: TreeNode[];
  timeline: LaneSpan[];
  notes: Note[];
}
