import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { apiUrl, request, useApi } from "../api/client";
import type { Flame } from "../api/types";
import { go, here, type Params, param } from "../app/route";
import { Failure } from "../parts/Loaded";
import { SourceLink } from "../parts/SourceLink";
import { FlameGraph, type FlameView } from "./FlameGraph";
import { graft } from "./reshape";
import { FlameTree } from "./tree";

interface Props {
  flame: Flame;
  /** The question that `flame` answers, to ask again for its pruned parts. */
  route: string;
  params: Params;
  exactShare?: number;
  children?: ComponentChildren;
}

/**
 * A flame graph whose view is in the URL, and whose pruned parts load on zoom. The `zoom` parameter lists the keys of
 * the nodes zoomed to, outermost first, since an inner one may exist only once an outer one's part has been loaded.
 */
export function ServerFlame({ flame, route, params, exactShare, children }: Props) {
  const zooms = param("zoom")
    .split(".")
    .filter(Boolean)
    .map((key) => Number.parseInt(key, 36));
  const [detail, setDetail] = useState(() => ({ of: flame, tree: new FlameTree(flame), loaded: [0] }));
  const [error, setError] = useState("");
  const { tree, loaded } = detail;

  useEffect(() => {
    const abort = new AbortController();
    const load = async () => {
      const fresh = detail.of !== flame;
      let next = fresh ? new FlameTree(flame) : tree;
      const done = fresh ? [0] : [...loaded];
      for (const key of zooms) {
        const node = next.key.indexOf(key);
        if (node < 0 || done.includes(key) || flame.prunedNodes === 0 || !next.isPruned(node)) continue;
        const body = new URLSearchParams({ root: JSON.stringify(next.path(node)) });
        const part = await request<Flame>(apiUrl(route, params), { method: "POST", body, signal: abort.signal });
        next = graft(next, node, new FlameTree(part));
        done.push(key);
      }
      if (!abort.signal.aborted) setDetail({ of: flame, tree: next, loaded: done });
    };
    setError("");
    load().catch((failure: Error) => abort.signal.aborted || setError(failure.message));
    return () => abort.abort();
  }, [flame, param("zoom")]);

  const onView = ({ zoom, search, fold }: Partial<FlameView>) => {
    const changes: Params = {};
    if (zoom !== undefined) {
      const target = tree.key.indexOf(zoom);
      const outer = zooms.filter((key) => {
        const node = tree.key.indexOf(key);
        return loaded.includes(key) && node > 0 && node < target && target < tree.end[node];
      });
      changes.zoom = zoom === 0 ? null : [...outer, zoom].map((key) => key.toString(36)).join(".");
    }
    if (search !== undefined) changes.search = search;
    if (fold !== undefined) changes.fold = fold ? "true" : null;
    go(here(changes), { replace: search !== undefined });
  };

  const view = {
    zoom: zooms.findLast((key) => tree.key.includes(key)) ?? 0,
    search: param("search"),
    fold: param("fold") === "true",
  };
  const plain = useApi<Flame>(view.fold && view.search ? route : null, { ...params, fold: null }).data;
  const unfolded = useMemo(() => (plain ? new FlameTree(plain) : null), [plain]);
  return (
    <>
      {" "}
      {error && <Failure message={`The pruned frames could not be loaded. ${error}`} />}
      <FlameGraph
        tree={tree}
        view={view}
        onView={onView}
        exactShare={exactShare}
        unfolded={view.fold ? unfolded : undefined}
        link={(frame) => <SourceLink frame={frame} />}
      >
        {children}
      </FlameGraph>
    </>
  );
}
