import type { ComponentChildren } from "preact";
import type { Answer } from "../api/client";

interface Props<T> {
  answer: Answer<T>;
  children(data: T): ComponentChildren;
}

/** Shows an answer, or that it is on its way, or why there is none. An outdated one is dimmed. */
export function Loaded<T>({ answer, children }: Props<T>) {
  if (answer.error) return <Failure message={answer.error} />;
  if (!answer.data) return <p class="state loading">Loading…</p>;
  return (
    <div class="loaded" aria-busy={answer.stale}>
      {children(answer.data)}
    </div>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="failure" role="alert">
      {message}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="state">{children}</p>;
}
