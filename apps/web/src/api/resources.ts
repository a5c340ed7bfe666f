import type { Note } from "./flame";

export interface Finding {
  code: string;
  severity: "high" | "medium" | "low";
  message: string;
  advice: string;
  evidence: Record<string, unknown>;
  frames: string[];
  /** The profile type that shows its frames. */
  type: string | null;
  /** When it was worst. */
  peak: string | null;
}

export interface Findings {
  findings: Finding[];
  notes: Note[];
}

export interface Resource {
  name: string;
  utilization: number | null;
  saturation: number | null;
  errors: number | null;
  limiting: boolean;
  details: { utilization: string; saturation: string; errors: string };
}

export interface Pool {
  name: string;
  threads: number | null;
  busy: number | null;
  cpus: number | null;
  runQueue: number | null;
  queued: number | null;
  waitMs: number | null;
  /** In all, not on average. */
  rejections: number | null;
  starved: boolean;
}

export interface UseSeries {
  from: string;
  to: string;
  stepMs: number;
  series: Record<string, (number | null)[] | undefined>;
}

export interface Resources {
  summary: string;
  resources: Resource[];
  pools: Pool[];
  notes: Note[];
  charts: UseSeries;
}
