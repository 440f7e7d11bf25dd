// What a script shows of how it could be tuned, for writing a first sweep file.
import { STRING, type Statement, statementsOf } from "./source.ts";

export interface ScriptOutline {
  /** The top-level function that takes a trial. */
  function?: string;
  /** Each parameter's values as YAML, where the script gives them as Optuna takes them. */
  params: Map<string, string | undefined>;
  usesOptuna: boolean;
  /** What the function returns last, with its strings in place. */
  returned: string;
  /** The keys of that, if it is a dict. */
  metrics: string[];
  /** As given to Optuna. */
  direction?: string;
}

const TAKES_TRIAL = /^(?:async )?def (\w+)\s*\(\s*trial\s*(?::[^,]*)?,?\s*\)|^(?:async )?def (objective)\b/;
const SUGGESTION = /\.suggest_(\w+)\(\s*(?:name\s*=\s*)?"([^"]+)"\s*,((?:[^()]|\([^()]*\))*)\)/g;
const READ = /\bparams(?:\[|\.get\()\s*"([^"]+)"/g;

const textOf = ({ code, strings }: Statement): string => {
  let next = 0;
  return code.replaceAll(STRING, () => JSON.stringify(strings[next++]));
};

export function outlineScript(content: Uint8Array): ScriptOutline {
  const lines = statementsOf(content).map(textOf);
  const text = lines.join("\n");
  const found = lines.flatMap((line, at) => {
    const [, ...names] = TAKES_TRIAL.exec(line) ?? [];
    return names.filter(Boolean).map((name) => ({ name, at }));
  });
  const chosen = found.find(({ name }) => name === "objective") ?? found.at(-1);
  const after = chosen ? lines.slice(chosen.at + 1) : [];
  const end = after.findIndex((line) => /^\S/.test(line));
  const body = end < 0 ? after : after.slice(0, end);
  const returned = body.flatMap((line) => /^\s*return\b(.*)/.exec(line)?.[1]?.trim() ?? []).at(-1) ?? "";
  const suggested = [...text.matchAll(SUGGESTION)];
  return {
    function: chosen?.name,
    params: new Map([
      ...[...text.matchAll(READ)].map(([, name]) => [name!, undefined] as const),
      ...suggested.map(([, kind, name, rest]) => [name!, valuesOf(kind!, rest!)] as const),
    ]),
    usesOptuna: suggested.length > 0,
    returned,
    metrics: returned.startsWith("{") ? [...returned.matchAll(/[{,]\s*"([^"]+)"\s*:/g)].map(([, key]) => key!) : [],
    direction: /\bdirection\s*=\s*"(minimize|maximize)"/.exec(text)?.[1],
  };
}

/** Undefined unless the arguments of the `suggest_` call are plain values. */
function valuesOf(kind: string, written: string): string | undefined {
  if (kind === "categorical") return choicesOf(written);
  const [low, high] = written.split(",").map((item) => item.replace(/^\s*(low|high)\s*=|_/g, ""));
  const step = /\bstep\s*=([^,]+)/.exec(written)?.[1];
  const numbers = [low, high, ...(step ? [step] : [])].map(Number);
  if (!numbers.every(Number.isFinite)) return undefined;
  const [min, max, by] = numbers;
  const isLog = kind === "loguniform" || /\blog\s*=\s*True/.test(written);
  const type = kind === "int" ? ", type: integer" : numbers.every(Number.isInteger) ? ", type: real" : "";
  return `{ min: ${min}, max: ${max}${by ? `, step: ${by}` : ""}${isLog ? ", log: true" : ""}${type} }`;
}

const AS_JSON: Record<string, string> = { None: "null", True: "true", False: "false", "(": "[", ")": "]" };

function choicesOf(written: string): string | undefined {
  const list = written
    .replace(/^\s*choices\s*=/, "")
    .replace(/"(?:[^"\\]|\\.)*"|\w+|[()]|,\s*(?=[\])]|$)/g, (token) =>
      token[0] === "," ? "" : (AS_JSON[token] ?? token),
    )
    .trim();
  try {
    return Array.isArray(JSON.parse(list)) ? list : undefined;
  } catch {
    return undefined;
  }
}
