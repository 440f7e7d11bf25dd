import { quote } from "@sweeplab/core";
import type { FileEntry } from "../reader.ts";
import { countsTasks } from "./bare.ts";
import { plain, type Table } from "./table.ts";

/** Headings that say something about a task, or sum up its row. */
const NOT_A_MACHINE =
  /^(deadline|due(date)?|total|sum|mean|average|avg|memory|ram|(file|input|output|data)size|dependenc(y|ies)|dependson|successors?|children|(start|finish|end)time)$/;
const NAMES_MACHINES = /^(machine|vm|processor|host)s?(id|name)?$/;

/** Any unknown heading can name a machine, so a file of another kind would pass for a matrix. This refuses those. */
export function checkMachineColumns(table: Table, columns: number[], { machines }: FileEntry): void {
  const header = table.header!;
  const unnamed = header.indexOf("", 1);
  if (unnamed > 0) throw table.blameHeader(`column ${unnamed + 1} has no heading; name its machine, or remove it`);
  if (machines === columns.length) return;

  const refuse = (doubt: string, advice: string): never => {
    throw table.blameHeader(
      `${doubt}; ${advice} or, if these are times per machine, write machines: ${columns.length}`,
    );
  };
  const [first = "", ...rest] = columns.map((column) => header[column]!);
  if (rest.length === 0) {
    const advice = "head task lengths with length, start a matrix with the line TASKS MACHINES";
    refuse(`the format is not recognised: its only numbers stand under ${quote(first)}`, advice);
  }
  if (NAMES_MACHINES.test(plain(header[0]!)))
    refuse(`${quote(header[0])} suggests a row per machine`, "give a row per task");
  const other = [first, ...rest].find((heading) => NOT_A_MACHINE.test(plain(heading)));
  if (other !== undefined) refuse(`${quote(other)} does not look like a machine`, "remove that column");
  const stem = (heading: string): string => heading.replace(/\d+/g, "");
  const standsApart = rest.length > 1 && rest.every((one) => stem(one) === stem(rest[0]!) && stem(one) !== stem(first));
  if (standsApart && countsTasks(table, columns[0]!)) refuse(`${quote(first)} counts up by one`, "head it with id");
}
