import type { Note, Per } from "./flame";

export interface TopRow {
  name: string;
  self: number;
  total: number;
}

export interface Top {
  unit: string;
  total: number;
  frames: TopRow[];
  frameCount: number;
}

export interface Edge {
  name: string;
  weight: number;
}

export interface Calls {
  unit: string;
  total: number;
  weight: number;
  self: number;
  callers: Edge[];
  callees: Edge[];
}

export interface Timeline {
  type: string;
  unit: string;
  from: number;
  to: number;
  stepMs: number;
  values: (number | null)[];
}

export interface DiffRow {
  name: string;
  before: number;
  after: number;
  beyondNoise: boolean;
}

export interface Diff {
  unit: string;
  per: Per;
  frames: DiffRow[];
  notes: Note[];
}
