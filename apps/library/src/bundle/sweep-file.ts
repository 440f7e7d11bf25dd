import { isMap, isSeq, parseDocument, Scalar, visit } from "yaml";
import type { Mover } from "./moves.ts";

export interface Rewriting {
  name: string;
  move: Mover;
  /** By entry: what a solver that runs in a snapshot needs for the paths that are now relative. */
  entries: Map<number, { files: string[] } | { inPlace: true }>;
}

/** A sweep file for a bundle: under the sweep's present name, with its paths moved, and without `search.from`. */
export function rewriteSweepFile(definition: string, { name, move, entries }: Rewriting): string {
  const text = definition.replace(/\r\n?/g, "\n");
  const written = parseDocument(text, { merge: true, uniqueKeys: false }).toJS();
  // This schema reads every scalar as text, so that 1.0 and 3.10 stay as they are written.
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false });
  let isChanged = false;
  visit(document, {
    Scalar(key, node) {
      const value = String(node.value);
      // Empty text would be written in quotation marks.
      if (value === "" && node.type === Scalar.PLAIN) node.value = "null";
      else if (key !== "key" && move(value) !== value) [node.value, isChanged] = [move(value), true];
    },
  });
  if (written.search?.from !== undefined) isChanged = document.deleteIn(["search", "from"]) || isChanged;
  const solvers = document.get("solvers");
  for (const [position, added] of entries) {
    if (!isSeq(solvers)) break;
    const given = solvers.items[position];
    const entry = isMap(given) ? given : document.createNode({ "<<": given });
    const files = "files" in added && [...(written.solvers[position].files ?? []), ...added.files];
    entry.set(files ? "files" : "inPlace", files ? document.createNode(files.map(quoted), { flow: true }) : "true");
    [solvers.items[position], isChanged] = [entry, true];
  }
  if (written.name !== name) {
    document.delete("name");
    if (isMap(document.contents))
      (document.contents.items as unknown[]).unshift(document.createPair("name", quoted(name)));
    isChanged = true;
  }
  return isChanged ? document.toString({ lineWidth: 0, flowCollectionPadding: false }) : definition;
}

const quoted = (text: string): Scalar => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });
