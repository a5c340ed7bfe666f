import { useEffect, useState } from "preact/hooks";
import { type Params, withParams } from "../app/route";

/** Sent on the window when the server asks for a token. */
export const SIGNED_OUT = "dwell-signed-out";

/** How long a live screen rests between answers. It looks sooner while it has nothing to show. */
const REFRESH_MS = 10_000;
const EAGER_REFRESH_MS = 2_000;

export function apiUrl(route: string, params: Params = {}): string {
  return withParams(`/api/v1/${route}`, params);
}

/** Fails with a message that can be shown as it is. */
export async function request<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (response.status === 401) dispatchEvent(new Event(SIGNED_OUT));
  throw new Error(body?.error ?? `The server answered ${response.status}.`);
}

export interface Answer<T> {
  /** While `stale`, this still answers the question before. */
  data?: T;
  error?: string;
  stale: boolean;
}

interface Options<T> {
  /** Whether to keep asking. By default, while the range ends now. */
  live?: boolean;
  isEmpty?(data: T): boolean;
}

/** Asks the API, and again whenever the question changes. A null route asks nothing. */
export function useApi<T>(route: string | null, params: Params = {}, options: Options<T> = {}): Answer<T> {
  const url = route && apiUrl(route, params);
  const live = options.live ?? !/[?&]to=/.test(url ?? "");
  const [state, setState] = useState<{ url?: string; data?: T; error?: string }>({});
  useEffect(() => {
    if (!url) return;
    const abort = new AbortController();
    let timer = 0;
    const askLater = (delay: number) => {
      if (live) timer = window.setTimeout(() => (document.hidden ? askLater(EAGER_REFRESH_MS) : ask()), delay);
    };
    const ask = async () => {
      try {
        const data = await request<T>(url, { signal: abort.signal });
        if (abort.signal.aborted) return;
        setState({ url, data });
        askLater(options.isEmpty?.(data) ? EAGER_REFRESH_MS : REFRESH_MS);
      } catch (error) {
        if (abort.signal.aborted) return;
        setState({ url, error: (error as Error).message });
        askLater(REFRESH_MS);
      }
    };
    void ask();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [url, live]);
  if (!url) return { stale: false };
  return { data: state.data, error: state.url === url ? state.error : undefined, stale: state.url !== url };
}
