import { useEffect, useState } from "preact/hooks";
import type { Params } from "../app/route";
import { go, here, param } from "../app/route";

interface Props {
  /** The URL parameter that the field shows and sets. */
  name: string;
  label: string;
  placeholder?: string;
  suggestions?: string[];
  /** What is meant by a text that was typed. */
  resolve?(typed: string): string;
}

/** A text filter. It takes effect on Enter, on leaving it, and on picking a suggestion. */
export function Field({ name, label, placeholder, suggestions = [], resolve = String }: Props) {
  const value = param(name);
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <label class={value ? "field set" : "field"}>
      {label}
      <input
        name={name}
        list={`${name}-suggestions`}
        autocomplete="off"
        placeholder={placeholder ?? "any"}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => go(here({ [name]: resolve(event.currentTarget.value.trim()) }))}
      />
      <datalist id={`${name}-suggestions`}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </label>
  );
}

/** A choice between the values of a URL parameter. */
export function Choice({
  name,
  label,
  value,
  options,
  resets,
}: {
  name: string;
  label: string;
  value: string;
  options: string[];
  /** What else changes with a new choice. */
  resets?: Params;
}) {
  return (
    <label class="field">
      {label}
      <select
        name={name}
        value={value}
        onChange={(event) => go(here({ ...resets, [name]: event.currentTarget.value }))}
      >
        {[...new Set([...options, value])].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

/** A filter that a link set, with the way to take it off. */
export function Chip({ name, label }: { name: string; label: string }) {
  if (!param(name)) return null;
  return (
    <a class="button chip" href={here({ [name]: null })} title="Remove this filter">
      {label}: <code>{param(name)}</code> ×
    </a>
  );
}
