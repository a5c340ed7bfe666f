import { go, here, type Params } from "../app/route";

interface Props {
  /** The URL parameter that holds the choice. */
  name: string;
  value: string;
  options: string[];
  label(option: string): string;
  /** What else changes with a new choice. */
  resets?: Params;
}

export function Tabs({ name, value, options, label, resets }: Props) {
  return (
    <fieldset class="tabs" aria-label={name}>
      {[...new Set([...options, value])].map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => go(here({ ...resets, [name]: option }))}
        >
          {label(option)}
        </button>
      ))}
    </fieldset>
  );
}
