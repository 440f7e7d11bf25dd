import { isNumeral, originalParams, type Params, plainParams } from "@sweeplab/core";
import { type Findings, renderLatex as latexOfFindings, renderReport as renderFindings } from "@sweeplab/reporter";
import { reportSweep as findingsOf } from "./report.ts";

/** The findings about a stored sweep, named as NAME or NAME@REVISION. A parameter written 1.0 is the number 1 here. */
export const reportSweep: typeof findingsOf = async (...request) =>
  replacingParams(await findingsOf(...request), (part) =>
    Object.values(part).some(isNumeral) ? plainParams(part) : part,
  );

/** Findings as a document, which shows each parameter as it was written. */
export const renderReport: typeof renderFindings = (findings, ...rest) =>
  renderFindings(replacingParams(findings, originalParams), ...rest);

/** Findings as a LaTeX document with its figures as PDF files. */
export const renderLatex: typeof latexOfFindings = (findings, options) =>
  latexOfFindings(replacingParams(findings, originalParams), options);

/** A copy of the findings. `replace` is shown every object in them, and returns those that are not its concern. */
function replacingParams(findings: Findings, replace: (part: Params) => Params): Findings {
  const copy = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(copy);
    if (typeof part !== "object" || part === null || Object.getPrototypeOf(part) !== Object.prototype) return part;
    const replacement = replace(part as Params);
    if (replacement !== part) return replacement;
    return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, copy(value)]));
  };
  return copy(findings) as Findings;
}
