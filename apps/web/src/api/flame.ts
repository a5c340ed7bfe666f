/** Something that weakens a result. */
export interface Note {
  code: string;
  message: string;
}

export type FrameKind = "app" | "library" | "jdk" | "native" | "kernel" | "synthetic";

/** What two sides of a comparison were divided by. */
export type Per = "operation" | "second" | "run" | "share";

/** A flame graph: `names` and `kinds` are by frame, the other arrays by node, in pre-order. */
export interface Flame {
  type: string;
  unit: string;
  event?: string | null;
  total: number;
  samples: number;
  names: string[];
  kinds: FrameKind[];
  depth: number[];
  name: number[];
  weight: number[];
  self: number[];
  before?: number[] | null;
  per?: Per | null;
  prunedNodes: number;
  trust?: { engines: string[] };
  notes: Note[];
}
