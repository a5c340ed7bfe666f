import { shortFrame } from "../format";
import { colorOf, INK, MATCH } from "./colors";
import type { FlameTree } from "./tree";

export const ROW_HEIGHT = 19;

const NARROWEST = 0.4;
const CHARACTER_WIDTH = 6.65;
const PADDING = 4;

export interface Scene {
  tree: FlameTree;
  /** The node that fills the width. */
  zoom: number;
  selected: number;
  matches: Uint8Array | null;
  dark: boolean;
  width: number;
  height: number;
  scrollTop: number;
}

/** The number of rows that hold a frame wide enough to draw. */
export function rowCount(tree: FlameTree, zoom: number, width: number): number {
  const least = (tree.size[zoom] * NARROWEST) / width;
  let deepest = 0;
  for (let node = zoom; node < tree.end[zoom]; node = tree.size[node] < least ? tree.end[node] : node + 1) {
    if (tree.size[node] >= least) deepest = Math.max(deepest, tree.flame.depth[node]);
  }
  return deepest + 1;
}

/** Draws the rows in view only, so the cost follows the canvas and not the profile. */
export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const { tree, zoom, width, height, scrollTop } = scene;
  const context = canvas.getContext("2d");
  if (!context) return;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px ui-monospace, Menlo, Consolas, monospace";
  context.textBaseline = "middle";
  const firstRow = Math.floor(scrollTop / ROW_HEIGHT);
  const lastRow = Math.ceil((scrollTop + height) / ROW_HEIGHT);
  const draw = (node: number, x: number, span: number) => {
    const row = tree.flame.depth[node];
    if (row >= firstRow && row <= lastRow) drawFrame(context, scene, node, x, row * ROW_HEIGHT - scrollTop, span);
  };

  for (let node = tree.parent[zoom]; node >= 0; node = tree.parent[node]) draw(node, 0, width);

  const scale = width / tree.size[zoom];
  let node = zoom;
  while (node < tree.end[zoom]) {
    const span = tree.size[node] * scale;
    if (span < NARROWEST || tree.flame.depth[node] > lastRow) node = tree.end[node];
    else {
      draw(node, (tree.left[node] - tree.left[zoom]) * scale, span);
      node++;
    }
  }
}

function drawFrame(context: CanvasRenderingContext2D, scene: Scene, node: number, x: number, y: number, span: number) {
  const { tree } = scene;
  const matched = node > 0 && scene.matches?.[tree.flame.name[node]];
  context.fillStyle = matched ? MATCH : colorOf(tree, node, scene.zoom, scene.dark);
  context.fillRect(x, y, span > 3 ? span - 1 : span, ROW_HEIGHT - 1);
  const room = Math.floor((span - 2 * PADDING) / CHARACTER_WIDTH);
  context.fillStyle = INK;
  if (matched) context.fillRect(x, y + ROW_HEIGHT - 3, Math.max(span - 1, NARROWEST), 2);
  if (room >= 3) context.fillText(label(tree.name(node), room), x + PADDING, y + ROW_HEIGHT / 2);
  if (node === scene.selected) {
    context.strokeStyle = scene.dark ? "#fff" : "#14181d";
    context.lineWidth = 1.5;
    context.strokeRect(x + 0.75, y + 0.75, Math.max(span - 2.5, 1), ROW_HEIGHT - 2.5);
  }
}

function label(name: string, room: number): string {
  if (name.length <= room) return name;
  const short = shortFrame(name);
  return short.length <= room ? short : `${short.slice(0, room - 1)}…`;
}
