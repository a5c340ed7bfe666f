/** Stands where a value is unknown, which is not the same as zero. */
export const MISSING = "–";

type Scale = [factor: number, suffix: string][];

const TIME: Scale = [
  [3.6e12, " h"],
  [1e9, " s"],
  [1e6, " ms"],
  [1e3, " µs"],
  [1, " ns"],
];
const BYTES: Scale = [
  [2 ** 40, " TB"],
  [2 ** 30, " GB"],
  [2 ** 20, " MB"],
  [2 ** 10, " KB"],
  [1, " B"],
];
const COUNT: Scale = [
  [1e9, " G"],
  [1e6, " M"],
  [1e3, " k"],
  [1, ""],
];

/** Three significant digits, without trailing zeros. */
export function digits(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

export function quantity(value: number | null | undefined, unit: string): string {
  if (value == null) return MISSING;
  if (value === 0) return "0";
  if (unit === "share") return percent(value);
  const scale = unit === "nanoseconds" ? TIME : unit === "bytes" ? BYTES : COUNT;
  const [factor, suffix] = scale.find(([least]) => Math.abs(value) >= least) ?? scale[scale.length - 1];
  return digits(value / factor) + suffix;
}

export function millis(value: number | null | undefined): string {
  return quantity(value == null ? null : value * 1e6, "nanoseconds");
}

export function percent(share: number | null | undefined): string {
  if (share == null || !Number.isFinite(share)) return MISSING;
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(share * 100).toFixed(1)}%`;
}

export function count(value: number | null | undefined): string {
  return value == null ? MISSING : value.toLocaleString("en-US");
}

/** The relative change from one value to another, such as "+12.0%". */
export function change(before: number, after: number): string {
  if (before === after) return "no change";
  if (before === 0) return "new";
  if (after === 0) return "gone";
  return (after > before ? "+" : "−") + percent(Math.abs(after - before) / before);
}

/** Local time, with the date unless it is today. */
export function clock(time: string | number): string {
  const date = new Date(time);
  const hours = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString() ? hours : `${date.toLocaleDateString("sv")} ${hours}`;
}

/** `Class.method` of a Java frame; any other name as it is. */
export function shortFrame(name: string): string {
  return /^(?:[a-z_][\w$]*\.)+([^.\s]+\.[^.\s]+)$/.exec(name)?.[1] ?? name;
}

/** Such as "1 thread" and "2 threads". */
export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}
