import { quote } from "@sweeplab/core";
import { checkSize } from "../limits.ts";
import { decimal, errorAt, linesOf, noteIf, RECORDED_MIPS, type Reading, type Source } from "./reader.ts";

export const SWF_FIELDS = 18;

/** The status of a line that describes one part of a job, which another line sums up. */
const PARTIAL = [2, 3, 4];

/** The Standard Workload Format of the Parallel Workloads Archive: a job per line, with -1 for what is unknown. */
export function readSwf({ path, text, entry }: Source): Reading {
  const [length, release, taskIds] = [[] as number[], [] as number[], [] as string[]];
  const counts = { unknown: 0, partial: 0, parallel: 0, dependent: 0 };
  for (const { line, content } of linesOf(text)) {
    if (content.startsWith(";")) continue;
    if (length.length === entry.first) break;
    const fields = fieldsOf(path, line, content);
    const [id, submitted, , runtime, processors] = fields as [number, number, number, number, number];
    if (PARTIAL.includes(fields[10]!)) counts.partial++;
    else if (submitted < 0 || runtime < 0) counts.unknown++;
    else {
      checkSize(length.push(runtime * RECORDED_MIPS), 1);
      release.push(submitted);
      taskIds.push(String(id));
      if (processors > 1) counts.parallel++;
      if (fields[16]! > 0) counts.dependent++;
    }
  }
  return {
    work: { length },
    release,
    taskIds,
    notes: [
      ...noteIf(counts.unknown, "jobs with an unknown submit time or runtime, left out"),
      ...noteIf(counts.partial, "lines that describe part of a job, left out"),
      ...noteIf(counts.parallel, "jobs that used several processors, each run on one machine for its recorded time"),
      ...noteIf(counts.dependent, "jobs that name a preceding job, released at their submit time all the same"),
    ],
  };
}

function fieldsOf(path: string, line: number, content: string): number[] {
  const words = content.split(/\s+/, SWF_FIELDS + 1);
  if (words.length !== SWF_FIELDS) {
    throw errorAt(
      path,
      line,
      `received ${quote(content)}; a job is ${SWF_FIELDS} numbers, and a comment starts with ;`,
    );
  }
  const fields = words.map(decimal);
  const wrong = fields.findIndex((value) => !Number.isFinite(value));
  if (wrong < 0) return fields;
  throw errorAt(
    path,
    line,
    `received ${quote(words[wrong])} in field ${wrong + 1}; expected a number, or -1 for unknown`,
  );
}
