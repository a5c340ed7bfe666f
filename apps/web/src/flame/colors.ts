import type { FrameKind } from "../api/types";
import type { FlameTree } from "./tree";

type Hsl = [hue: number, saturation: number, lightness: number];

/** Kinds differ in lightness or along the blue-orange axis too, so that they stay apart with colour blindness. */
const KINDS: Record<FrameKind, { label: string; hsl: Hsl }> = {
  app: { label: "Application", hsl: [30, 92, 66] },
  library: { label: "Library", hsl: [207, 62, 71] },
  jdk: { label: "JDK", hsl: [200, 26, 84] },
  native: { label: "Native", hsl: [52, 72, 74] },
  kernel: { label: "Kernel", hsl: [163, 38, 56] },
  synthetic: { label: "Other", hsl: [0, 0, 74] },
};

export const INK = "#14181d";
export const MATCH = "hsl(305 80% 74%)";

/** A frame gets the full colour if it changed by this much of itself, and by `NOTABLE` of what is in view. */
const STRONGEST = 0.6;
const NOTABLE = 0.03;

function css([hue, saturation, lightness]: Hsl, dark: boolean): string {
  return `hsl(${hue} ${saturation * (dark ? 0.8 : 1)}% ${lightness - (dark ? 9 : 0)}%)`;
}

function changeColor(before: number, after: number, inView: number, dark: boolean): string {
  const change = Math.abs(after - before);
  const strength = Math.min(change / Math.max(before, after) / STRONGEST, change / inView / NOTABLE, 1);
  if (!(strength >= 0.15)) return css([0, 0, 86], dark);
  return css([after > before ? 16 : 210, 40 + 50 * strength, 86 - 22 * strength], dark);
}

export function colorOf(tree: FlameTree, node: number, zoom: number, dark: boolean): string {
  // The callers of the frame that was zoomed to are drawn wider than they are, so they are greyed.
  if (node < zoom) return css([215, 12, 80], dark);
  const { before, weight } = tree.flame;
  if (before) return changeColor(before[node], weight[node], Math.max(before[zoom], weight[zoom]), dark);
  const [hue, saturation, lightness] = KINDS[tree.kind(node)].hsl;
  const shade = (tree.name(node).length % 5) - 2;
  return css([hue + shade, saturation, lightness + 1.5 * shade], dark);
}

export function legendOf(tree: FlameTree, dark: boolean): { label: string; color: string }[] {
  if (tree.flame.before) {
    return [
      { label: "Less", color: changeColor(1, 0, 1, dark) },
      { label: "Same", color: changeColor(1, 1, 1, dark) },
      { label: "More", color: changeColor(0, 1, 1, dark) },
    ];
  }
  const present = new Set<string>(tree.flame.kinds);
  return Object.entries(KINDS)
    .filter(([kind]) => present.has(kind))
    .map(([, { label, hsl }]) => ({ label, color: css(hsl, dark) }));
}
