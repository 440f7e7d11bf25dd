import { type Document, isPair, isScalar, type Scalar, visit, type YAMLMap, type YAMLSeq } from "yaml";

/** What people type for YAML that is not, with what to do instead. */
const SYNTAX_SLIPS: [RegExp, string][] = [
  [/^ *\t/, "indent with spaces, not tabs"],
  [/[\u00a0\u2000-\u200b\u202f\u3000]/, "a special space, as web pages have, stands here; type a plain one"],
  [/^\s*[–—−•]/, "start a list item with a plain hyphen"],
  [/[“”„‘’]/, 'replace curly quotation marks by "'],
  [/"[^"\n]*\\/, "write paths with /, since \\ starts an escape between double quotes"],
  [/^\s*(- )?\w+:[^\s/]/, "put a space after the colon"],
  [/^\s*(- )?\w+ *=/, "write key: value, without ="],
  [/^```/, "remove the lines with ```"],
  [/^\s*\/[/*]/, "comments start with #"],
];

/** The likely fix for a syntax error on the last of these lines. Its cause may stand on the one before. */
export function adviceFor(lines: readonly string[]): string | undefined {
  const starts = lines.map((line) => line.slice(0, 200)).reverse();
  return starts.flatMap((line) => SYNTAX_SLIPS.filter(([slip]) => slip.test(line)))[0]?.[1];
}

export interface Slip {
  offset: number;
  message: string;
}

/** The first place where valid YAML most likely does not say what its writer meant. */
export function findSlip(tree: Document, text: string): Slip | undefined {
  let slip: Slip | undefined;
  const found = (one: Slip | undefined): symbol | undefined => {
    slip = one;
    return one && visit.BREAK;
  };
  visit(tree, {
    Collection: (_, collection) =>
      found((collection.flow ? splitNumber(collection, text) : undefined) ?? repeatedKey(collection)),
    Scalar: (_, scalar) => found(curlyQuotes(scalar)),
    Alias: (_, alias) => found(bareGlob(alias.source, alias.range![0])),
  });
  return slip;
}

function repeatedKey({ items }: YAMLMap | YAMLSeq): Slip | undefined {
  const seen = new Set<unknown>();
  for (const item of items) {
    const key = isPair(item) && item.key;
    if (!isScalar(key)) continue;
    if (seen.has(key.value))
      return { offset: key.range![0], message: `${key.source} is given twice; keys must be unique` };
    seen.add(key.value);
  }
  return undefined;
}

function curlyQuotes({ type, value, range }: Scalar): Slip | undefined {
  if (type !== "PLAIN" || typeof value !== "string" || !/^[“”„‘’].*[“”‘’]$/.test(value)) return undefined;
  return { offset: range![0], message: `${value} has curly quotation marks; replace them by "` };
}

function bareGlob(name: string, offset: number): Slip | undefined {
  if (!/^[.*/]/.test(name)) return undefined;
  return { offset, message: `YAML reads *${name} as an alias; write "*${name}"` };
}

/**
 * Between brackets, 1,500 is two numbers. That is taken as meant in [1,500,2], but not where other commas
 * have a space after them, where a zero leads the second number, or where that would be a key.
 */
function splitNumber({ items }: YAMLMap | YAMLSeq, text: string): Slip | undefined {
  const parts = items.flatMap((item) => (isPair(item) ? [item.key, item.value] : [item])).filter(isScalar);
  const joints = parts.slice(1).map((right, index) => {
    const left = parts[index]!;
    return { left, right, between: text.slice(left.range![1], right.range![0]) };
  });
  const isSpaced = items.some(isPair) || joints.some(({ between }) => between === ", ");
  const joint = joints.find(
    ({ left, right, between }) =>
      between === "," &&
      typeof left.value === "number" &&
      typeof right.value === "number" &&
      /^-?\d+$/.test(left.source!) &&
      (isSpaced ? /^\d/ : /^0\d/).test(right.source!),
  );
  if (!joint) return undefined;
  const [left, right] = [joint.left.source, joint.right.source];
  const advice = `write ${left}${right} or ${left}.${right} for one, and ${left}, ${right} for two`;
  return { offset: joint.left.range![0], message: `${left},${right} could be one number or two; ${advice}` };
}
