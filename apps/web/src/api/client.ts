import { useEffect, useState } from "preact/hooks";
import { pointerReleased } from "../app/gestures";
import { type Params, withParams } from "../app/route";

/** Sent on the window when the server asks for a token. */
export const SIGNED_OUT = "dwell-signed-out";

/** How long a live screen rests between answers. It looks sooner while it has nothing to show. */
const REFRESH_MS = 10_000;
const EAGER_REFRESH_MS = 2_000;
const RETRY_MS = 4_000;
const SILENCE_MS = 15_000;

/** The server ends a query after a minute. */
const TIMEOUT_MS = 65_000;

const ASK_AGAIN = "dwell-ask-again";

export function apiUrl(route: string, params: Params = {}): string {
  return withParams(`/api/v1/${route}`, params);
}

/** A failure that may pass by itself. */
class Outage extends Error {}

/** Fails with a message that can be shown as it is. Only an upload may take longer than the server allows a query. */
export async function request<T>(url: string, init: RequestInit = {}): Promise<T> {
  const timeout = init.body instanceof File ? null : AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any([init.signal, timeout].filter((one) => one != null));
  const response = await fetch(url, { ...init, signal }).catch(() => {
    throw new Outage(timeout?.aborted ? "The server did not answer in time." : "The server cannot be reached.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (response.status === 401) dispatchEvent(new Event(SIGNED_OUT));
  const passing = response.ok || response.status === 429 || response.status >= 500;
  throw new (passing ? Outage : Error)(body?.error ?? `The server answered ${response.status}.`);
}

export interface Answer<T> {
  /** While `stale`, this still answers the question before. Beside an error, it is the last answer that came. */
  data?: T;
  /** When that came. */
  at?: number;
  error?: string;
  stale: boolean;
}

interface Options<T> {
  /** Whether to keep asking. By default, while the range ends now. */
  live?: boolean;
  isEmpty?(data: T): boolean;
}

/** Makes every question on the screen be asked again at once. */
export function askAgain(): void {
  dispatchEvent(new Event(ASK_AGAIN));
}

/** Asks the API, and again whenever the question changes, or after an outage. A null route asks nothing. */
export function useApi<T>(route: string | null, params: Params = {}, options: Options<T> = {}): Answer<T> {
  const url = route && apiUrl(route, params);
  const live = options.live ?? !/[?&]to=/.test(url ?? "");
  const [state, setState] = useState<{ url?: string; data?: T; at?: number; error?: string }>({});
  useEffect(() => {
    if (!url) return;
    let abort = new AbortController();
    let timer = 0;
    let answered = false;
    const fail = (error: string) => setState((old) => ({ ...(old.url === url && old), url, error }));
    const askLater = (delay: number) => {
      timer = window.setTimeout(() => (document.hidden ? askLater(EAGER_REFRESH_MS) : ask()), delay);
    };
    const stop = () => {
      abort.abort();
      clearTimeout(timer);
    };
    const ask = async () => {
      stop();
      abort = new AbortController();
      const { signal } = abort;
      timer = window.setTimeout(
        () => fail(`The server has not answered for ${SILENCE_MS / 1000} s. Still waiting.`),
        SILENCE_MS,
      );
      try {
        const data = await request<T>(url, { signal }).finally(() => signal.aborted || clearTimeout(timer));
        if (answered) await pointerReleased();
        if (signal.aborted) return;
        answered = true;
        setState({ url, data, at: Date.now() });
        if (live) askLater(options.isEmpty?.(data) ? EAGER_REFRESH_MS : REFRESH_MS);
      } catch (error) {
        if (signal.aborted) return;
        fail((error as Error).message);
        if (error instanceof Outage) askLater(RETRY_MS);
        else if (live) askLater(REFRESH_MS);
      }
    };
    void ask();
    addEventListener(ASK_AGAIN, ask);
    return () => {
      stop();
      removeEventListener(ASK_AGAIN, ask);
    };
  }, [url, live]);
  if (!url) return { stale: false };
  return {
    data: state.data,
    at: state.at,
    error: state.url === url ? state.error : undefined,
    stale: state.url !== url,
  };
}
