import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "../parts/size";
import { useDark } from "../parts/theme";
import { paint, ROW_HEIGHT, rowCount } from "./paint";
import type { FlameTree } from "./tree";

interface Props {
  tree: FlameTree;
  zoom: number;
  selected: number;
  matches: Uint8Array | null;
  onSelect(node: number): void;
  onZoom(node: number): void;
}

/** The rows of callers that stay in view above a frame that was zoomed to. */
const CONTEXT_ROWS = 4;

/** The graph itself: a canvas the size of its window, over a spacer that gives the scroll bar its length. */
export function FlameCanvas({ tree, zoom, selected, matches, onSelect, onZoom }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const dark = useDark();
  const rows = useMemo(() => rowCount(tree, zoom, width || 1), [tree, zoom, width]);
  const zoomDepth = tree.flame.depth[zoom];

  const reveal = (row: number, rowsAbove: number, rowsBelow: number) => {
    const box = scroller.current;
    if (!box) return;
    const top = row * ROW_HEIGHT;
    if (top < box.scrollTop || top + (rowsBelow + 1) * ROW_HEIGHT > box.scrollTop + box.clientHeight) {
      box.scrollTop = top - rowsAbove * ROW_HEIGHT;
    }
  };

  // Only a new zoom moves the view, not fresh data.
  useLayoutEffect(() => reveal(zoomDepth, CONTEXT_ROWS, Math.min(rows - zoomDepth, 12)), [zoomDepth]);

  useLayoutEffect(() => {
    if (!canvas.current || width === 0) return;
    const top = scroller.current?.scrollTop ?? scrollTop;
    paint(canvas.current, { tree, zoom, selected, matches, dark, width, height, scrollTop: top });
    canvas.current.dataset.drawn = String(tree.count);
  }, [tree, zoom, selected, matches, dark, width, height, scrollTop]);

  const nodeUnder = (event: MouseEvent) =>
    tree.nodeAt(
      Math.floor((event.offsetY + (scroller.current?.scrollTop ?? 0)) / ROW_HEIGHT),
      tree.left[zoom] + (Math.max(event.offsetX, 0) / width) * tree.size[zoom],
    );

  const onKeyDown = (event: KeyboardEvent) => {
    const from = selected < 0 ? zoom : selected;
    if (event.key === "Enter") onZoom(from);
    else if (event.key === "Escape") onZoom(0);
    else if (event.key.startsWith("Arrow")) {
      const next = neighbour(tree, zoom, from, event.key);
      onSelect(next);
      reveal(tree.flame.depth[next], CONTEXT_ROWS, 0);
    } else return;
    event.preventDefault();
  };

  return (
    <div class="flame-scroller" ref={scroller} onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}>
      <div style={{ height: `${rows * ROW_HEIGHT}px` }}>
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label="Flame graph. Arrow keys move between frames, Enter zooms in, Escape zooms out."
          style={{ width: `${width}px`, height: `${height}px`, cursor: selected < 0 ? "default" : "pointer" }}
          onMouseMove={(event) => onSelect(nodeUnder(event))}
          onMouseLeave={() => onSelect(-1)}
          onClick={(event) => nodeUnder(event) >= 0 && onZoom(nodeUnder(event))}
          onKeyDown={onKeyDown}
        />
      </div>
    </div>
  );
}

/** Up is the caller, down the heaviest callee, left and right the siblings. */
function neighbour(tree: FlameTree, zoom: number, node: number, key: string): number {
  if (key === "ArrowUp") return Math.max(tree.parent[node], 0);
  if (key === "ArrowDown") {
    const callees = tree.children(node).filter((child) => node >= zoom || (child <= zoom && zoom < tree.end[child]));
    return callees.sort((a, b) => tree.size[b] - tree.size[a])[0] ?? node;
  }
  if (node <= zoom) return node;
  const siblings = tree.children(tree.parent[node]);
  return siblings[siblings.indexOf(node) + (key === "ArrowLeft" ? -1 : 1)] ?? node;
}
