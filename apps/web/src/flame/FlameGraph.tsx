import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { change, percent, quantity } from "../format";
import { Legend } from "../parts/Legend";
import { useDark } from "../parts/theme";
import { legendOf } from "./colors";
import { FlameCanvas } from "./FlameCanvas";
import { type FlameTree, isPattern, search } from "./tree";

/** How a graph is looked at. Its owner keeps this, and does the folding. */
export interface FlameView {
  /** The key of the node that fills the width; 0 for the root. */
  zoom: number;
  search: string;
  fold: boolean;
}

interface Props {
  tree: FlameTree;
  view: FlameView;
  onView(changes: Partial<FlameView>): void;
  /** The share that the search finds in the whole profile, where the graph holds only a part of it. */
  exactShare?: number;
  /** The graph to take that share from, where `tree` is folded; null while it is on its way. */
  unfolded?: FlameTree | null;
  /** What to show beside a frame's name. */
  link?(frame: string): ComponentChildren;
  /** More controls for the toolbar. */
  children?: ComponentChildren;
}

export function FlameGraph({ tree, view, onView, exactShare, unfolded, link, children }: Props) {
  const matches = useMemo(() => (view.search ? search(tree.flame.names, view.search) : null), [tree, view.search]);
  const [selectedKey, setSelectedKey] = useState(-1);
  const selected = tree.key.indexOf(selectedKey);
  const zoom = Math.max(tree.key.indexOf(view.zoom), 0);
  const dark = useDark();
  const whole = unfolded === undefined ? tree : unfolded;
  const matched = useMemo(
    () =>
      !view.search ? "" : exactShare !== undefined ? percent(exactShare) : whole && matchedShare(whole, view.search),
    [whole, view.search, exactShare],
  );

  return (
    <div class="flame">
      <div class="toolbar">
        <input
          type="search"
          placeholder="Search frames (regex)"
          aria-label="Search frames"
          value={view.search}
          onInput={(event) => onView({ search: event.currentTarget.value })}
        />
        <output class="matched">{matched && `${matched} matched`}</output>
        {!isPattern(view.search) && (
          <span class="muted">Not a regular expression, so it is looked for as plain text.</span>
        )}
        {view.search && view.fold && <span class="muted">Folded frames count, but are not marked.</span>}
        <span class="spring" />
        {children}
        <button type="button" aria-pressed={view.fold} onClick={() => onView({ fold: !view.fold, zoom: 0 })}>
          Fold libraries
        </button>
        <button type="button" disabled={zoom === 0} onClick={() => onView({ zoom: 0 })}>
          Reset zoom
        </button>
      </div>
      <FlameCanvas
        tree={tree}
        zoom={zoom}
        selected={selected}
        matches={matches}
        onSelect={(node) => setSelectedKey(node < 0 ? -1 : tree.key[node])}
        onZoom={(node) => onView({ zoom: tree.key[node] })}
      />
      <div class="flame-footer">
        <FrameDetail tree={tree} node={selected < 0 ? zoom : selected} link={link} />
        <Legend entries={legendOf(tree, dark)} />
      </div>
    </div>
  );
}

/** In a comparison, of each side. */
function matchedShare(tree: FlameTree, text: string): string {
  const { names, before, weight, prunedNodes } = tree.flame;
  const matches = search(names, text);
  const shares = (before ? [before, weight] : [weight]).map((side) =>
    percent(tree.matchedWeight(matches, side) / side[0]),
  );
  return (prunedNodes > 0 ? "at least " : "") + shares.join(" → ");
}

function FrameDetail({ tree, node, link }: { tree: FlameTree; node: number; link: Props["link"] }) {
  const { weight, self, before, per } = tree.flame;
  const show = (value: number) => quantity(value, per === "share" ? "share" : tree.flame.unit);
  return (
    <output class="frame-detail">
      <code>{tree.name(node)}</code>
      {link?.(tree.name(node))}
      <span>
        {before
          ? `${show(before[node])} → ${show(weight[node])} (${change(before[node], weight[node])})`
          : `${show(weight[node])} (${percent(weight[node] / weight[0])}), self ${show(self[node])}`}
      </span>
    </output>
  );
}
