import { InputError, quote } from "@sweeplab/core";
import { checkSize, MAX_TASKS, MAX_TIMES } from "../limits.ts";
import {
  decimal,
  errorAt,
  isAmount,
  type Line,
  linesOf,
  notAnAmount,
  noteIf,
  type Reading,
  type Source,
} from "./reader.ts";

/** Tasks and machines. The HCSP files of Nesmachnow et al. add a third number, which has no bearing on the times. */
export const ETC_HEADER = /^(\d+)\s+(\d+)(?:\s+[012])?$/;

/** Lines above the first such one are titles. A NaN counts, so that it is refused and not skipped. */
export const startsWithNumber = (line: string): boolean => /^[-+]?(\.?\d|(nan|inf|infinity)$)/i.test(line);

/** An "expected time to compute" matrix: perhaps a line `TASKS MACHINES`, then the times task by task. */
export function readEtc(source: Source): Reading {
  const { path, text, entry } = source;
  const { first, notes } = firstNumbers(text);
  const header = headerIn(first, source);
  const { tasks, machines } = header ? { tasks: Number(header[1]), machines: Number(header[2]) } : entry;
  if (tasks === undefined || machines === undefined) {
    const expected = "expected the header TASKS MACHINES, perhaps followed by 0, 1 or 2";
    const advice = "for a matrix without one give its shape, such as tasks: 512 and machines: 16";
    throw errorAt(path, first.line, `received ${quote(first.content)}; ${expected}; ${advice}`);
  }
  checkSize(tasks, machines);

  const cells = tasks * machines;
  const { values, count, lines } = readValues(source, header ? first.line : first.line - 1, cells + tasks);
  if (count === cells && lines === machines && tasks !== machines && tasks > 1 && machines > 1) {
    throw new InputError(
      `it has ${lines} rows for ${tasks} tasks × ${machines} machines; give a row per task, not per machine`,
    );
  }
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
      : "correct the shape, check that the file is whole or, for a table with no header, write format: csv";
  throw new InputError(`${path} has ${count} values, but ${shape}, so ${declared ? cells + tasks : cells}; ${advice}`);
}

/** A first row of times can look like a header. It is none if the entry gives another shape, with rows of that width. */
function headerIn({ content }: Line, { entry: { tasks, machines } }: Source): RegExpExecArray | null {
  const header = ETC_HEADER.exec(content);
  if (!header || tasks === undefined || content.split(/\s+/).length !== machines) return header;
  return Number(header[1]) === tasks && Number(header[2]) === machines ? header : null;
}

function firstNumbers(text: string): { first: Line; notes: string[] } {
  let titles = 0;
  for (const first of linesOf(text)) {
    if (startsWithNumber(first.content)) return { first, notes: noteIf(titles, "lines ignored as a title") };
    titles++;
  }
  throw new InputError("it has no numbers; expected a matrix of run times");
}

/** Counts every value and line after line `skipped`, and keeps at most `wanted` of them. */
function readValues(
  { path, text }: Source,
  skipped: number,
  wanted: number,
): { values: Float64Array; count: number; lines: number } {
  // A value takes two characters or more, which bounds what a false header can make us allocate.
  const values = new Float64Array(Math.min(wanted, Math.ceil(text.length / 2)));
  // Only a comma that cannot be grouping thousands shows that commas are decimal marks.
  const hasDecimalCommas = !text.includes(".") && /\d,(\d{1,2}|\d{4,})\b/.test(text);
  let [count, lines] = [0, 0];
  for (const { line, content } of linesOf(text)) {
    if (line <= skipped || content.startsWith("#")) continue;
    lines++;
    for (const [word] of /\s/.test(content) ? content.matchAll(/\S+/g) : [[content]]) {
      const value = decimal(hasDecimalCommas ? word.replace(",", ".") : word);
      if (!isAmount(value)) throw errorAt(path, line, notAnAmount(word, "a run time"));
      if (count === MAX_TIMES + MAX_TASKS) throw new InputError(`it has more values than the limit of ${MAX_TIMES}`);
      if (count < values.length) values[count] = value;
      count++;
    }
  }
  return { values, count, lines };
}
