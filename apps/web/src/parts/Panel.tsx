import type { ComponentChildren } from "preact";

interface Props {
  title: ComponentChildren;
  /** Controls or a remark, on the title's right. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: Props) {
  return (
    <section class="panel">
      <header class="toolbar">
        <h2>{title}</h2>
        <span class="spring" />
        {aside}
      </header>
      {children}
    </section>
  );
}
