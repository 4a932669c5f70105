/** As much of JSON Schema as the server's parameter models use. */

export type Values = Record<string, unknown>;
export type Picker = "geography" | "study" | "file" | "job" | "column";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: "string" | "number" | "integer" | "boolean" | "array" | "object" | "null";
  description?: string;
  default?: unknown;
  examples?: unknown[];
  const?: string | number;
  enum?: (string | number)[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  patternProperties?: Record<string, Schema>;
  "x-picker"?: Picker;
  "x-kinds"?: string[];
  "x-of"?: string;
}

export const isObject = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

/** Follows references and drops `null` from unions, at every depth: a form leaves a value out. */
export function simplify(schema: Schema, definitions = schema.$defs ?? {}): Schema {
  const { $ref, anyOf, ...own } = schema;
  const inner = (part: Schema) => simplify(part, definitions);
  if ($ref) return inner({ ...definitions[$ref.split("/").at(-1)!], ...own });

  const variants = anyOf?.filter((variant) => variant.type !== "null");
  if (variants?.length === 1) return inner({ ...variants[0], ...own });

  const { properties, items, patternProperties = {}, additionalProperties, ...rest } = own;
  const entries = isObject(additionalProperties)
    ? additionalProperties
    : Object.values(patternProperties)[0];
  return {
    ...rest,
    enum: own.const === undefined ? own.enum : [own.const],
    anyOf: variants?.map(inner),
    items: items && inner(items),
    additionalProperties: entries && inner(entries),
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, inner(part)])),
  };
}

export const propertiesOf = (schema: Schema) => Object.entries(simplify(schema).properties ?? {});

/** One value that can be typed or picked, or a union of such. */
export const isScalar = (schema: Schema): boolean =>
  schema.anyOf?.every(isScalar) ?? (schema.type !== "array" && schema.type !== "object");

/** Typed text, as a number if the schema takes one and nothing is lost: "007" stays text. */
export function fromText(schema: Schema, text: string): string | number {
  const types = (schema.anyOf ?? [schema]).map((variant) => variant.type);
  const value = Number(text);
  if (!Number.isFinite(value) || !(types.includes("number") || types.includes("integer")))
    return text;
  return String(value) === text || !types.includes("string") ? value : text;
}

/** Several values typed or pasted at once. Only between codes does a space separate them. */
export function splitEntries(text: string, known: readonly string[]): string[] {
  if (known.includes(text.trim())) return [text.trim()];
  const separators = /^[\d\s,;]+$/.test(text) ? /[\s,;]/ : /[,;]/;
  return text
    .split(separators)
    .map((entry) => entry.trim())
    .filter(Boolean);
}
