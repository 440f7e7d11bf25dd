import { InputError } from "@sweeplab/core";
import { checkSize, MAX_TASKS, MAX_TIMES } from "../limits.ts";
import { errorAt, isAmount, type Line, linesOf, notAnAmount, noteIf, type Reading, type Source } from "./reader.ts";

export const ETC_HEADER = /^(\d+)\s+(\d+)(?:\s+0)?$/;

/** Lines above the first such one are titles. A NaN counts, so that it is refused and not skipped. */
export const startsWithNumber = (line: string): boolean => /^[-+]?(\.?\d|(nan|inf|infinity)$)/i.test(line);

/** An "expected time to compute" matrix: perhaps a line `TASKS MACHINES`, then the times task by task. */
export function readEtc(source: Source): Reading {
  const { path, text, entry } = source;
  const { first, notes } = firstNumbers(text);
  const header = ETC_HEADER.exec(first.content);
  const { tasks, machines } = header ? { tasks: Number(header[1]), machines: Number(header[2]) } : entry;
  if (tasks === undefined || machines === undefined) {
    throw new InputError(`${path} has no header with its shape; give both, such as tasks: 512 and machines: 16`);
  }
  checkSize(tasks, machines);

  const cells = tasks * machines;
  const { values, count } = readValues(source, header ? first.line : first.line - 1, cells + tasks);
  const declared = entry.format === "etc-priorities";
  if (count === cells && !declared) return { work: { times: values.subarray(0, cells), machines }, notes };

  const [priority, times] = [values.subarray(0, tasks), values.subarray(tasks)];
  // One column too many would give the same count, so the priorities must look unlike the times.
  const evident = priority.every(Number.isInteger) && !times.every(Number.isInteger);
  if (count === cells + tasks && (declared || evident)) {
    return {
      work: { times, machines },
      priority,
      notes: [...notes, `the first ${tasks} values are read as task priorities`],
    };
  }
  const shape = `${header ? "its header" : "the sweep file"} says ${tasks} tasks × ${machines} machines`;
  const advice =
    count === cells + tasks
      ? `correct the shape or, if ${tasks} priorities come first, write format: etc-priorities`
      : "correct the shape, or check that the file is whole";
  throw new InputError(`${path} has ${count} values, but ${shape}, so ${declared ? cells + tasks : cells}; ${advice}`);
}

function firstNumbers(text: string): { first: Line; notes: string[] } {
  let titles = 0;
  for (const first of linesOf(text)) {
    if (startsWithNumber(first.content)) return { first, notes: noteIf(titles, "lines ignored as a title") };
    titles++;
  }
  throw new InputError("it has no numbers; expected a matrix of run times");
}

/** Counts every value after line `skipped`, and keeps at most `wanted` of them. */
function readValues({ path, text }: Source, skipped: number, wanted: number): { values: Float64Array; count: number } {
  // A value takes two characters or more, which bounds what a false header can make us allocate.
  const values = new Float64Array(Math.min(wanted, Math.ceil(text.length / 2)));
  // Only a comma that cannot be grouping thousands shows that commas are decimal marks.
  const hasDecimalCommas = !text.includes(".") && /\d,(\d{1,2}|\d{4,})\b/.test(text);
  let count = 0;
  for (const { line, content } of linesOf(text)) {
    if (line <= skipped || content.startsWith("#")) continue;
    for (const [word] of /\s/.test(content) ? content.matchAll(/\S+/g) : [[content]]) {
      const value = Number(hasDecimalCommas ? word.replace(",", ".") : word);
      if (!isAmount(value)) throw errorAt(path, line, notAnAmount(word, "a run time"));
      if (count === MAX_TIMES + MAX_TASKS) throw new InputError(`it has more values than the limit of ${MAX_TIMES}`);
      if (count < values.length) values[count] = value;
      count++;
    }
  }
  return { values, count };
}
