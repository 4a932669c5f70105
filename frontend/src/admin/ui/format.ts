/** Numbers, times and names as people read them. */

export const MISSING = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const dateTime = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "short" });

export function number(value: number): string {
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(1);
  return (Number.isInteger(value) || Math.abs(value) >= 100 ? whole : significant).format(value);
}

export const percent = (share: number, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const moment = (iso: string) => dateTime.format(new Date(iso));

export const count = (amount: number, one: string, many = `${one}s`) =>
  `${number(amount)} ${amount === 1 ? one : many}`;

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const rounded = Math.round(seconds);
  if (rounded < 60) return `${rounded} s`;
  if (rounded < 3600) return `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
  return `${Math.floor(rounded / 3600)} h ${Math.floor((rounded % 3600) / 60)} min`;
}

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${significant.format(size / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** `years_at_address` becomes "Years at address". */
export function words(name: string): string {
  const spaced = name.replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** Any value from the API, on one line. */
export function text(value: unknown): string {
  if (typeof value === "string") return value || MISSING;
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(text).join(", ") || MISSING;
  const entries = Object.entries(value ?? {});
  return entries.map(([key, item]) => `${key}: ${text(item)}`).join("; ") || MISSING;
}
