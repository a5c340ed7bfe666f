import type { Flame } from "./api/types";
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

/** The page that `dwell flame` writes: one graph, with its data in the same file. */
function Page({ title, tree }: { title: string; tree: FlameTree }) {
  const [view, setView] = useState<FlameView>({ zoom: 0, search: "", fold: false });
  const shown = useMemo(() => (view.fold ? foldLibraries(tree) : tree), [tree, view.fold]);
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
        <FlameGraph tree={shown} view={view} onView={(changes) => setView({ ...view, ...changes })} />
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
