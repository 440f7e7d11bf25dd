import * as z from "zod";
import { numberHint, type Path, quote, suggest } from "./errors.ts";

type Issue = z.core.$ZodIssue;

export interface Complaint {
  path: Path;
  message: string;
}

const MAX_COMPLAINTS = 10;

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "keys with values",
  record: "keys with values",
  string: "text",
};

/** Rewords zod's issues so that each says what was received and what would do. */
export function explainIssues(
  issues: readonly Issue[],
  schema: z.ZodType,
  data: unknown,
  sourceAt: (path: Path) => string | undefined,
): Complaint[] {
  const located = issues.flatMap((issue) => narrow(issue, []));
  // A misspelt key also leaves its right spelling missing; the misspelling is the cause.
  const misspelt = new Set(located.filter(isUnknownKey).map((issue) => issue.path.join()));
  const isConsequence = (issue: Issue): boolean =>
    misspelt.has(issue.path.slice(0, -1).join()) && dataAt(data, issue.path) === undefined;
  return located
    .filter((issue) => !isConsequence(issue))
    .slice(0, MAX_COMPLAINTS)
    .flatMap((issue) => explain(issue, schema, data, sourceAt(issue.path as Path)));
}

const isUnknownKey = (issue: Issue): issue is z.core.$ZodIssueUnrecognizedKeys => issue.code === "unrecognized_keys";

/** Replaces a failed union by the issues of the alternative that the writer most likely meant. */
function narrow(issue: Issue, parent: readonly PropertyKey[]): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code !== "invalid_union" || hasOwnMessage(issue)) return [{ ...issue, path }];
  const [likeliest] = issue.errors
    .map((alternative) => alternative.flatMap((inner) => narrow(inner, path)))
    .filter((alternative) => !alternative.some((inner) => inner.path.length === path.length && isOtherKind(inner)))
    .sort((a, b) => distanceOf(a) - distanceOf(b) || b[0]!.path.length - a[0]!.path.length);
  return likeliest ?? [{ ...issue, path }];
}

/** Whether the schema brings its own message, in place of zod's. */
const hasOwnMessage = ({ message }: Issue): boolean => !message.startsWith("Invalid ");

const isOtherKind = (issue: Issue): boolean =>
  (issue.code === "invalid_type" && issue.expected !== "int") ||
  (issue.code === "invalid_value" && issue.values.length === 1) ||
  issue.code === "invalid_union";

const distanceOf = (issues: Issue[]): number =>
  issues.reduce((sum, issue) => sum + (isUnknownKey(issue) ? issue.keys.length : 1), 0);

function explain(issue: Issue, schema: z.ZodType, data: unknown, source: string | undefined): Complaint[] {
  const path = issue.path as Path;
  const known = keysAt(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), path);
  if (isUnknownKey(issue)) {
    return issue.keys.slice(0, MAX_COMPLAINTS).map((key) => {
      const others = [...new Set(known)].filter((other) => other !== key);
      const advice = known.includes(key)
        ? "it does not go with the keys beside it"
        : key.includes(":")
          ? "put a space after the colon"
          : suggest(key, others);
      return { path: [...path, key], message: `unknown key "${key}"; ${advice}` };
    });
  }
  const received = dataAt(data, path);
  const start =
    received === undefined && issue.code !== "custom"
      ? "missing"
      : `received ${source?.slice(0, 80) || quote(received ?? undefined)}`;
  const hint = path.length > 0 ? hintFor(kindsOf(issue), received, known[0]) : "";
  return [{ path, message: `${start}; ${expectation(issue, received)}${hint}` }];
}

/** How to write a value of the wrong kind as one of the right kinds. */
function hintFor(kinds: string[], received: unknown, firstKey: string | undefined): string {
  if (received === undefined || received === null || Array.isArray(received)) return "";
  const allows = (type: string): boolean => kinds.includes(TYPE_NAMES[type]!);
  if (typeof received === "object") return allows("array") ? '; start each item with "- "' : "";
  if (allows("string") && typeof received === "number") return "; put it in quotation marks";
  if (allows("number") || allows("int")) return numberHint(received);
  if (allows("string")) return "; put it in quotation marks";
  if (allows("object") && firstKey && !allows("boolean")) return `, such as { ${firstKey}: ${quote(received)} }`;
  return allows("array") ? "; put its items in [ ], with commas between them" : "";
}

function expectation(issue: Issue, received: unknown): string {
  const oneOf = (options: readonly unknown[]): string => suggest(String(received), options.map(String));
  switch (issue.code) {
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_type":
      return hasOwnMessage(issue) ? issue.message : `expected ${kindsOf(issue).join()}`;
    case "invalid_union":
      if (hasOwnMessage(issue)) return issue.message;
      return "options" in issue && Array.isArray(issue.options)
        ? oneOf(issue.options)
        : `expected ${[...new Set(kindsOf(issue))].join(" or ")}`;
    case "too_small":
      return `expected ${issue.inclusive ? "at least" : "more than"} ${amountOf(issue.minimum, issue.origin)}`;
    case "too_big":
      return `expected ${issue.inclusive ? "at most" : "less than"} ${amountOf(issue.maximum, issue.origin)}`;
    default:
      return issue.message;
  }
}

function amountOf(limit: number | bigint, origin: string): string {
  const unit = { array: "item", string: "character" }[origin];
  return unit ? `${limit} ${unit}${limit === 1 ? "" : "s"}` : String(limit);
}

function kindsOf(issue: Issue): string[] {
  if (issue.code === "invalid_type") return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(String);
  return issue.code === "invalid_union" ? issue.errors.flat().flatMap(kindsOf) : [];
}

export function dataAt(data: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | null | undefined)?.[key], data);
}

/** The keys that any alternative of a JSON Schema allows at `path`. */
function keysAt(schema: unknown, path: Path): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const {
    anyOf = [],
    oneOf = [],
    properties = {},
    additionalProperties,
    items,
  } = schema as z.core.JSONSchema.BaseSchema;
  const fromAlternatives = [...anyOf, ...oneOf].flatMap((alternative) => keysAt(alternative, path));
  const [key, ...rest] = path;
  if (key === undefined) return [...Object.keys(properties), ...fromAlternatives];
  const child = typeof key === "number" ? items : (properties[key] ?? additionalProperties);
  return [...keysAt(child, rest), ...fromAlternatives];
}
