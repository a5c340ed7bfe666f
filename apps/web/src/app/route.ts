import { useEffect, useState } from "preact/hooks";

/** Query parameters to set; an empty or missing value removes one. */
export type Params = Record<string, string | string[] | number | null | undefined>;

const MOVED = "dwell-route";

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

/** The address of another screen, for the same service and time. */
export function link(path: string, params: Params = {}): string {
  return withParams(path, { ...scope(), ...params });
}

/** The address of this screen with some parameters changed. */
export function here(changes: Params): string {
  return withParams(screenPath(), { ...pick(...new URLSearchParams(location.search).keys()), ...changes });
}

/** `replace` is for changes too small to be a step of the back button, such as one typed letter. */
export function go(address: string, { replace = false } = {}): void {
  if (address === location.pathname + location.search) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event(MOVED));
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
    addEventListener("popstate", moved);
    addEventListener(MOVED, moved);
    addEventListener("click", clicked);
    moved();
    return () => {
      removeEventListener("popstate", moved);
      removeEventListener(MOVED, moved);
      removeEventListener("click", clicked);
    };
  }, []);
}
