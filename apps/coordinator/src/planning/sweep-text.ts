// Changes one value in a sweep file's text, YAML or JSON, and leaves every other character as it is.
import { InputError } from "@sweeplab/core";
import { type Document, isMap, isNode, isScalar, type Node, parseDocument, visit, type YAMLMap } from "yaml";

type Edit = { from: number; to: number; text: string };

/** The parser does not take a lone carriage return for a line break. Its replacement is as long, so offsets hold. */
const parse = (definition: string, schema?: "failsafe"): Document =>
  parseDocument(definition.replace(/\r(?!\n)/g, "\n"), { uniqueKeys: false, ...(schema && { schema }) });

export const hasValue = (definition: string, path: readonly string[]): boolean => parse(definition).hasIn(path);

/** A key that is missing is added. */
export function withValue(definition: string, path: readonly string[], value: number | string | object): string {
  const document = parse(definition);
  const map = document.getIn(path.slice(0, -1), true);
  if (!isMap(map) || map.items.length === 0) {
    throw new InputError(`${path.join(".")} cannot be changed in the stored text; edit the sweep file, and run that`);
  }
  const [key, text] = [path.at(-1)!, JSON.stringify(value)];
  const present: unknown = map.get(key, true);
  const edits = isNode(present) ? [replacing(present, text)] : [adding(definition, map, key, text)];
  if (isScalar(present) && present.anchor) {
    // Whatever repeats the old value through an alias has to keep it.
    const old = definition.slice(present.range![0], present.range![1]);
    visit(document, {
      Alias(_, alias) {
        if (alias.resolve(document) === present) edits.push(replacing(alias, old));
      },
    });
  }
  return edits
    .sort((a, b) => b.from - a.from)
    .reduce((whole, edit) => whole.slice(0, edit.from) + edit.text + whole.slice(edit.to), definition);
}

/** The text under the name that the sweep has now. Without a `name:` of its own, it takes that of its file. */
export function withName(definition: string, name: string): string {
  const written: unknown = parse(definition, "failsafe").get("name");
  return written === undefined || written === name ? definition : withValue(definition, ["name"], name);
}

const replacing = ({ range }: Node, text: string): Edit => ({ from: range![0], to: range![1], text });

/** Before the first key that is no heading, such as `name`. */
function adding(definition: string, map: YAMLMap, key: string, text: string): Edit {
  const keys = map.items.map((pair) => pair.key as Node);
  const from = (keys.find((one) => !["name", "$schema"].includes(String(one))) ?? keys[0]!).range![0];
  const [lineStart] = /(\r\n?|\n) *$/.exec(definition.slice(0, from)) ?? [];
  const line = map.flow ? `"${key}": ${text},${lineStart ?? " "}` : `${key}: ${text}${lineStart ?? "\n"}`;
  return { from, to: from, text: line };
}
