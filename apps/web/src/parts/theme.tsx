import { useEffect, useState } from "preact/hooks";

const STORAGE_KEY = "dwell-theme";
const CHANGED = "dwell-theme";

function isDark(): boolean {
  return document.documentElement.dataset.theme === "dark";
}

function show(theme: string): void {
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event(CHANGED));
}

/** Storage is refused in sandboxed frames, where a CI system may show a stand-alone page. */
function storage(): Storage | null {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** Follows the system's theme until the user picks one. */
export function startTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => show(storage()?.getItem(STORAGE_KEY) ?? (system.matches ? "dark" : "light"));
  system.addEventListener("change", follow);
  follow();
}

/** For what is drawn on a canvas, which style sheets do not reach. */
export function useDark(): boolean {
  const [dark, setDark] = useState(isDark);
  useEffect(() => {
    const update = () => setDark(isDark());
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return dark;
}

export function ThemeButton() {
  const other = useDark() ? "light" : "dark";
  const pick = () => {
    storage()?.setItem(STORAGE_KEY, other);
    show(other);
  };
  return (
    <button
      type="button"
      class="theme"
      title={`Use the ${other} theme`}
      aria-label={`Use the ${other} theme`}
      onClick={pick}
    />
  );
}
