import { type MetricDirections, VERSION } from "@sweeplab/core";
import { type AnalysisOptions, analyse, findingsOf } from "./findings/analysis.ts";
import type { Findings } from "./findings/findings.ts";
import { readSheetResults } from "./results/from-spreadsheet.ts";
import type { SheetOptions } from "./results/sheet/options.ts";
import { ASSUMED_DIRECTION } from "./wording/reading.ts";

export type CompareOptions = AnalysisOptions & SheetOptions;

/** The findings for results made elsewhere, from the text of a CSV file. */
export async function sheetFindings(
  fileName: string,
  text: string,
  options: CompareOptions = {},
  known: MetricDirections = {},
): Promise<Findings> {
  const { results, reading } = await readSheetResults(fileName, text, options, known);
  const provenance = { versions: [`sweeplab ${VERSION}`], definition: null };
  const findings = { ...findingsOf(analyse(results, options), provenance, options), reading };
  if (!results.metric.isDirectionAssumed) return findings;
  // A report starts with the groups' answer, if it has one.
  const { answer, groupAnswer } = findings;
  return {
    ...findings,
    answer: answer.with(0, `${ASSUMED_DIRECTION} ${answer[0]}`),
    groupAnswer: groupAnswer && `${ASSUMED_DIRECTION} ${groupAnswer}`,
  };
}
