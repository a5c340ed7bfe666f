import { shortFrame } from "../format";

/** A frame's name, of which the package gives way first when room is short. */
export function FrameName({ name }: { name: string }) {
  const short = shortFrame(name);
  return (
    <code class="frame" title={name}>
      <span class="muted">{name.slice(0, name.length - short.length)}</span>
      <span>{short}</span>
    </code>
  );
}

/** A pattern that finds this name and no other, in both the browser's and the server's syntax. */
export function exactly(name: string): string {
  return `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
}
