import type { ComponentChildren } from "preact";
import type { Answer } from "../api/client";
import { askAgain } from "../api/client";
import { clock } from "../format";

interface Props<T> {
  answer: Answer<T>;
  children(data: T): ComponentChildren;
}

/** Shows an answer, or that it is on its way, or why there is none. An outdated one is dimmed, and a failed refresh leaves the last. */
export function Loaded<T>({ answer: { data, at, error, stale }, children }: Props<T>) {
  return (
    <>
      {error && (
        <Failure message={error}>
          {data && at && ` This is how it was at ${clock(at)}.`}{" "}
          <button type="button" onClick={askAgain}>
            Retry
          </button>
        </Failure>
      )}
      {!error && !data && <p class="state loading">Loading…</p>}
      {data && (
        <div class="loaded" aria-busy={stale}>
          {children(data)}
        </div>
      )}
    </>
  );
}

export function Failure({ message, children }: { message: string; children?: ComponentChildren }) {
  return (
    <p class="failure" role="alert">
      <b>Error:</b> {message}
      {children}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="state">{children}</p>;
}
