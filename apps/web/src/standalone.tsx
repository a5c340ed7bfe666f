import { useEffect } from "preact/hooks";
import type { Flame } from "./api/types";
import { invert } from "./flame/reshape";
import "./styles/base.css";
import "./styles/flame.css";
import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { caption } from "./flame/caption";
import { FlameGraph, type FlameView } from "./flame/FlameGraph";
import { foldLibraries } from "./flame/reshape";
import { FlameTree } from "./flame/tree";
import { Notes } from "./parts/Notes";
import { startTheme, ThemeButton } from "./parts/theme";

type View = FlameView & { inverted: boolean };

function viewInAddress(): View {
  const address = new URLSearchParams(location.hash.slice(1));
  return {
    zoom: Number(address.get("zoom")),
    search: address.get("search") ?? "",
    fold: address.has("fold"),
    inverted: address.has("inverted"),
  };
}

/** The page that `dwell flame` writes: one graph, with its data in the same file. */
function Page({ title, tree }: { title: string; tree: FlameTree }) {
  const [view, setView] = useState(viewInAddress);
  useEffect(() => addEventListener("hashchange", () => setView(viewInAddress())), []);
  const change = (changes: Partial<View>) => {
    const next = { ...view, ...changes };
    const kept = Object.entries(next).filter(([, value]) => value);
    setView(next);
    location.replace(`#${new URLSearchParams(kept.map(([name, value]) => [name, String(value)]))}`);
  };
  const shown = useMemo(() => {
    const folded = view.fold ? foldLibraries(tree) : tree;
    return view.inverted ? invert(folded) : folded;
  }, [tree, view.fold, view.inverted]);
  return (
    <main class="standalone">
      <header class="toolbar">
        <h1>{title}</h1>
        <span class="muted">{caption(tree.flame)}</span>
        <span class="spring" />
        <ThemeButton />
      </header>
      <Notes notes={tree.flame.notes} />
      {tree.size[0] > 0 ? (
        <FlameGraph tree={shown} view={view} onView={change} unfolded={tree}>
          <button
            type="button"
            aria-pressed={view.inverted}
            onClick={() => change({ inverted: !view.inverted, zoom: 0 })}
          >
            Inverted
          </button>
        </FlameGraph>
      ) : (
        <p class="state">No samples.</p>
      )}
    </main>
  );
}

performance.mark("dwell-data");
const flame: Flame & { title: string } = JSON.parse(document.getElementById("profile")?.textContent ?? "");
startTheme();
render(<Page title={flame.title} tree={new FlameTree(flame)} />, document.getElementById("app") as HTMLElement);
