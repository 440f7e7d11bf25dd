import { isMarked, originalParams, type Params, plainParams } from "@sweeplab/core";
import { type Findings, renderLatex as latexOfFindings, renderReport as renderFindings } from "@sweeplab/reporter";
import { reportSweep as findingsOf } from "./report.ts";

/** The findings about a stored sweep, named as NAME or NAME@REVISION. A parameter written 1.0 is the number 1 here. */
export const reportSweep: typeof findingsOf = async (...request) =>
  replacingParams(await findingsOf(...request), (part) =>
    Object.values(part).some(isMarked) ? plainParams(part) : part,
  );

/** Findings as a document, which shows each parameter as it was written. */
export const renderReport: typeof renderFindings = (findings, ...rest) =>
  renderFindings(replacingParams(findings, originalParams), ...rest);

/** Findings as a LaTeX document with its figures as PDF files. */
export const renderLatex: typeof latexOfFindings = (findings, options) =>
  latexOfFindings(replacingParams(findings, originalParams), options);

/**
 * `replace` gets every object in the findings, and returns it unchanged unless it holds parameters. Only what holds a
 * replacement is copied, since findings can list a million configurations.
 */
function replacingParams(findings: Findings, replace: (part: Params) => Params): Findings {
  const visit = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    const isList = Array.isArray(part);
    if (!isList && Object.getPrototypeOf(part) !== Object.prototype) return part;
    const members = part as Record<string, unknown>;
    const replacement = isList ? part : replace(part as Params);
    if (replacement !== part) return replacement;
    let copy: object | undefined;
    for (const key of isList ? part.keys() : Object.keys(part)) {
      const visited = visit(members[key]);
      if (Object.is(visited, members[key])) continue;
      copy ??= isList ? [...part] : { ...part };
      Reflect.set(copy, key, visited);
    }
    return copy ?? part;
  };
  return visit(findings) as Findings;
}
