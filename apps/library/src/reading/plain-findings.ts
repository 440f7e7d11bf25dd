import { isNumeral, plainValue } from "@sweeplab/core";
import { type Findings, renderReport as renderFindings } from "@sweeplab/reporter";
import { reportSweep as findingsOf } from "./report.ts";

/** For each object whose numerals became plain numbers, the object as it was. */
const originals = new WeakMap<object, object>();

/** The findings about a stored sweep, named as NAME or NAME@REVISION. A parameter written 1.0 is the number 1 here. */
export const reportSweep: typeof findingsOf = async (...request) => replaced(await findingsOf(...request), toPlain);

/** Findings as a document, which shows each parameter as it was written. */
export const renderReport: typeof renderFindings = (findings, ...rest) =>
  renderFindings(
    replaced(findings, (part) => originals.get(part)),
    ...rest,
  );

function toPlain(part: object): object | undefined {
  if (!Object.values(part).some(isNumeral)) return undefined;
  const plain = Object.fromEntries(Object.entries(part).map(([name, value]) => [name, plainValue(value)]));
  originals.set(plain, part);
  return plain;
}

/** A copy in which each object that `replacementOf` answers for is replaced. */
function replaced(findings: Findings, replacementOf: (part: object) => object | undefined): Findings {
  const copy = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(copy);
    if (typeof part !== "object" || part === null || Object.getPrototypeOf(part) !== Object.prototype) return part;
    return replacementOf(part) ?? Object.fromEntries(Object.entries(part).map(([key, value]) => [key, copy(value)]));
  };
  return copy(findings) as Findings;
}
