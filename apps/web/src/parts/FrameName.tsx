import { shortFrame } from "../format";

/** A frame's name. In a narrow table, the style sheet moves the package to the end, where it is cut first. */
export function FrameName({ name }: { name: string }) {
  const short = shortFrame(name);
  return (
    <code class="frame" title={name}>
      {short !== name && (
        <span class="muted">
          {name.slice(0, -short.length - 1)}
          <span>.</span>
        </span>
      )}
      <span>{short}</span>
    </code>
  );
}

/** A pattern that finds this name and no other, in both the browser's and the server's syntax. */
export function exactly(name: string): string {
  return `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
}
