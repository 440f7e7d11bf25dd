// What a scenario may call, beyond the functions of conditions.

import { resolve } from "node:path";
import { expandHome, type KnownFunction, listOf, listWith, type Operands, ofItems } from "@sweeplab/core";

/** Item by item, repeating the shorter lists. An empty list counts as empty text. */
function paste(values: readonly Operands[], separator: Operands, collapse?: Operands): Operands {
  const lists = values.map(listOf).map((list) => (list.length === 0 ? [""] : list));
  const pasted = listWith(Math.max(0, ...lists.map((list) => list.length)), (at) =>
    lists.map((list) => list[at % list.length] ?? "NA").join(String(separator)),
  );
  return collapse === undefined ? pasted : pasted.join(String(collapse));
}

function repeat(items: Operands, times: Operands): Operands {
  const list = listOf(items);
  if (!Number.isInteger(Number(times))) throw new Error("rep takes one whole number of times");
  return listWith(list.length * Number(times), (at) => list[at % list.length] ?? null);
}

/** irace reads a scenario with `folder`, the scenario's own, as the current one. */
export function scenarioFunctions(folder: string): Record<string, KnownFunction> {
  return {
    "file.path": { takes: ["..."], readsText: true, apply: (_, rest) => paste(rest, "/") },
    getwd: { takes: [], apply: () => resolve(folder) },
    normalizePath: ofItems(["path"], (path) => resolve(folder, expandHome(String(path)))),
    paste: {
      takes: ["...", "sep?", "collapse?"],
      readsText: true,
      apply: ([separator = " ", collapse], rest) => paste(rest, separator, collapse),
    },
    paste0: { takes: ["...", "collapse?"], readsText: true, apply: ([collapse], rest) => paste(rest, "", collapse) },
    "path.expand": ofItems(["path"], (path) => expandHome(String(path))),
    rep: { takes: ["x", "times"], apply: ([items, times]) => repeat(items!, times!) },
    "Sys.getenv": ofItems(["x", "unset?"], (name, unset = "") => process.env[String(name)] ?? unset),
  };
}
