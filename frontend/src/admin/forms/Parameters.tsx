/** A job's parameters for reading, with links to what they name. */
import type { ReactNode } from "react";
import { Link } from "react-router";
import { FileName } from "../files/FileName";
import { Facts } from "../ui/Card";
import { MISSING, text } from "../ui/format";
import { labelOf } from "./place";
import { asText } from "./Scalar";
import { isObject, isScalar, simplify, type Schema, type Values } from "./schema";

const PAGES: Record<string, string> = { study: "studies", geography: "geographies", job: "jobs" };

export function Parameters({ schema, values }: { schema: Schema; values: Values }) {
  return describe(simplify(schema), values);
}

function describe(declared: Schema | undefined, value: unknown): ReactNode {
  const shape = Array.isArray(value) ? "array" : "object";
  const schema = declared?.anyOf?.find((variant) => variant.type === shape) ?? declared ?? {};
  if (Array.isArray(value)) {
    const Item = isScalar(schema.items ?? {}) ? "span" : "div";
    return value.map((item, index) => (
      <Item key={index} className="listed">
        {describe(schema.items, item)}
      </Item>
    ));
  }
  if (isObject(value)) {
    const names = Object.keys(schema.properties ?? value).filter(
      (name) => text(value[name]) !== MISSING,
    );
    const items = names.map((name): [string, ReactNode] =>
      schema.properties
        ? [labelOf(name), describe(schema.properties[name], value[name])]
        : [name, describe(schema.additionalProperties as Schema, value[name])],
    );
    return <Facts items={Object.fromEntries(items)} />;
  }
  const picker = schema["x-picker"] ?? "";
  if (picker === "file") return <FileName id={asText(value)} />;
  if (picker in PAGES)
    return <Link to={`/${PAGES[picker]}/${asText(value)}`}>{asText(value)}</Link>;
  // Numbers are exact here: a rounded seed or threshold would not reproduce the result.
  return typeof value === "boolean" ? text(value) : asText(value);
}
