import { clock } from "../format";
import { ANY_TIME, go, here, param } from "./route";

const PRESETS: [from: string, label: string][] = [
  ["now-1m", "Last minute"],
  ["now-5m", "Last 5 minutes"],
  ["now-15m", "Last 15 minutes"],
  ["now-1h", "Last hour"],
  ["now-6h", "Last 6 hours"],
  ["now-24h", "Last 24 hours"],
  ["now-168h", "Last 7 days"],
];

function describe(time: string): string {
  return /^\d+$/.test(time) ? clock(Number(time)) : time;
}

function fromLocalInput(form: FormData, name: string): number {
  return new Date(String(form.get(name))).getTime();
}

/** Picks `from` and `to`. `whole` names the range that the server takes when there is neither. */
export function RangePicker({ whole }: { whole: string }) {
  const [from, to] = [param("from"), param("to")];
  const preset = to ? undefined : PRESETS.find(([start]) => start === from);
  const label = preset?.[1] ?? (from || to ? `${describe(from)} – ${describe(to || "now")}` : whole);
  const close = (element: Element) => element.closest("details")?.removeAttribute("open");
  return (
    <details class="menu">
      <summary class="button" aria-label={`Time range: ${label}`}>
        {label}
      </summary>
      <div>
        {[["", whole], ...PRESETS.filter(([, name]) => name !== whole)].map(([start, name]) => (
          <a key={name} href={here({ ...ANY_TIME, from: start })} onClick={(event) => close(event.currentTarget)}>
            {name}
          </a>
        ))}
        <form
          onSubmit={(event) => {
            event.preventDefault();
            const form = new FormData(event.currentTarget);
            go(here({ ...ANY_TIME, from: fromLocalInput(form, "start"), to: fromLocalInput(form, "end") }));
            close(event.currentTarget);
          }}
        >
          <input type="datetime-local" name="start" aria-label="From" step={1} required />
          <input type="datetime-local" name="end" aria-label="To" step={1} required />
          <button type="submit">Show this range</button>
        </form>
      </div>
    </details>
  );
}
