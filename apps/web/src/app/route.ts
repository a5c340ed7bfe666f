import { useEffect, useState } from "preact/hooks";
import type { Service } from "../api/types";

/** Query parameters to set; an empty or missing value removes one. */
export type Params = Record<string, string | string[] | number | null | undefined>;

const MOVED = "dwell-route";
const RESTORE_SCROLL_MS = 5_000;

export const ANY_TIME = { from: null, to: null, "range-of": null };

/** What every screen shares, and a link to another screen carries along. */
const SCOPE = ["service", "from", "to"];

/** The path under which a proxy serves the app, without its last slash. The app's script lies directly in it. */
export const ROOT = new URL(
  ".",
  (globalThis.document?.currentScript as HTMLScriptElement | null)?.src || "file:///",
).pathname.slice(0, -1);

/** This screen's path within the app. */
export function screenPath(): string {
  return location.pathname.slice(ROOT.length);
}

export function param(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** The current values of some parameters, to pass on to the API or to another screen. */
export function pick(...names: string[]): Record<string, string[]> {
  const current = new URLSearchParams(location.search);
  return Object.fromEntries(names.map((name) => [name, current.getAll(name)]));
}

export function scope(): Params {
  return pick(...SCOPE);
}

/** The address of a path within the app. */
export function withParams(path: string, params: Params): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) if (value != null && value !== "") query.append(name, String(value));
  }
  return ROOT + (query.size > 0 ? `${path}?${query}` : path);
}

/**
 * The address of another screen, for the same service and time. A range that was fitted to one service's data, as
 * `range-of` says, is not carried to the others.
 */
export function link(path: string, params: Params = {}): string {
  const owner = param("range-of");
  const leaves = owner && (path === "/" || path === "/agents" || (params.service ?? owner) !== owner);
  return withParams(path, { ...scope(), "range-of": owner, ...(leaves && ANY_TIME), ...params });
}

/** The range of all of a service's data, for one that has none in the range on the screen. */
export function rangeOf({ name, from, to }: Service): Params {
  return { from: Date.parse(from), to: Date.parse(to) + 1, "range-of": name };
}

/** The address of this screen with some parameters changed. */
export function here(changes: Params): string {
  return withParams(screenPath(), { ...pick(...new URLSearchParams(location.search).keys()), ...changes });
}

/** `replace` is for changes too small to be a step of the back button, such as one typed letter. */
export function go(address: string, { replace = false } = {}): void {
  if (address === location.pathname + location.search) return;
  const path = location.pathname;
  history.replaceState({ scrollY }, "");
  history[replace ? "replaceState" : "pushState"](null, "", address);
  if (location.pathname !== path) scrollTo(0, 0);
  dispatchEvent(new Event(MOVED));
}

/** The screen is empty when the browser would do this, so it is done once there is enough of it. */
function restoreScroll(): void {
  const [top, address, until] = [history.state?.scrollY ?? 0, location.href, Date.now() + RESTORE_SCROLL_MS];
  const attempt = () => {
    if (location.href !== address) return;
    scrollTo(0, top);
    if ((scrollY < top - 1 || document.querySelector(".loading")) && Date.now() < until) setTimeout(attempt, 50);
  };
  setTimeout(attempt, 50);
}

/** Renders again on each change of address, and keeps clicks on the app's own links inside the page. */
export function useRoute(): void {
  const [, setAddress] = useState(location.href);
  useEffect(() => {
    const moved = () => setAddress(location.href);
    const clicked = (event: MouseEvent) => {
      const anchor = (event.target as Element).closest("a");
      if (!anchor || anchor.origin !== location.origin || anchor.hasAttribute("download") || anchor.target) return;
      if (!anchor.pathname.startsWith(`${ROOT}/`)) return;
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      go(anchor.pathname + anchor.search);
    };
    history.scrollRestoration = "manual";
    addEventListener("popstate", restoreScroll);
    addEventListener("popstate", moved);
    addEventListener(MOVED, moved);
    addEventListener("click", clicked);
    moved();
    return () => {
      removeEventListener("popstate", restoreScroll);
      removeEventListener("popstate", moved);
      removeEventListener(MOVED, moved);
      removeEventListener("click", clicked);
    };
  }, []);
}

export function endpointLink(request: string, params: Params = {}): string {
  return link("/endpoint", { ...pick("instance", "label"), ...params, request });
}
