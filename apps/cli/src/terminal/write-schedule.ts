import { extname } from "node:path";
import { describeBudget, describeObjective, originalParams, spellNumerals, textOf } from "@sweeplab/core";
import type { DescribedSchedule } from "@sweeplab/library";
import { oneLine, printable, renderGantt, textTable, wrapped } from "@sweeplab/reporter";
import { writeText } from "./output.ts";
import { tell } from "./tell.ts";

type Format = "text" | "json" | "svg";

export interface ScheduleFlags {
  format?: Format;
  out?: string;
}

const FORMATS_BY_ENDING: Record<string, Format> = { ".json": "json", ".svg": "svg" };
const MAX_LISTED_TASKS = 2000;

export async function writeSchedule(schedule: DescribedSchedule, { format, out }: ScheduleFlags): Promise<void> {
  const render = RENDERERS[format ?? FORMATS_BY_ENDING[extname(out ?? "").toLowerCase()] ?? "text"];
  await writeText(out, `${await render(schedule)}\n`);
  if (out !== undefined && out !== "-") tell(`wrote ${out}`);
}

const RENDERERS: Record<Format, (schedule: DescribedSchedule) => string | Promise<string>> = {
  text: (schedule) =>
    printable([heading, metricTable, machineTable, taskLists].map((part) => part(schedule)).join("\n\n")),
  json: (schedule) => spellNumerals(JSON.stringify({ ...schedule, params: originalParams(schedule.params) })),
  svg({ solver, instance, machines, tasks, assignment }) {
    const bars = tasks.map(({ id, start, finish }, task) => ({
      lane: assignment[task]!,
      label: id,
      start,
      end: finish,
    }));
    return renderGantt({ lanes: machines.map(({ id }) => id), bars }, `${solver} on ${instance}`);
  },
};

const shown = (value: number): string => String(Number(value.toPrecision(10)));

function heading({
  solver,
  params,
  instance,
  budget,
  seed,
  objective,
  value,
  tasks,
  machines,
}: DescribedSchedule): string {
  const pairs = Object.entries(originalParams(params)).map(([name, one]) => `${name}=${textOf(one)}`);
  const settings = [...pairs, `seed ${seed}`, describeBudget(budget)];
  return [
    `${solver} on ${instance} (tasks: ${tasks.length}, machines: ${machines.length}): ${describeObjective(objective)} ${shown(value)}`,
    wrapped(settings.join(", ")),
  ].join("\n");
}

function metricTable({ metrics, lowerBound, gap }: DescribedSchedule): string {
  const rows = Object.entries({ ...metrics, lower_bound: lowerBound }).map(([name, value]) => [name, shown(value)]);
  if (gap !== null) rows.push(["gap", `${(100 * gap).toFixed(3)}%`]);
  return textTable([{ title: "metric" }, { title: "value", numeric: true }], rows);
}

function machineTable({ machines }: DescribedSchedule): string {
  return textTable(
    ["machine", "tasks", "busy", "finish"].map((title, column) => ({ title, numeric: column > 0 })),
    machines.map(({ id, tasks, busy, finish }) => [id, String(tasks), shown(busy), shown(finish)]),
  );
}

function taskLists({ machines, tasks, assignment, order }: DescribedSchedule): string {
  if (tasks.length > MAX_LISTED_TASKS) return "For each task's machine and times, add --format json.";
  const lists = machines.map(({ id }) => [`${id}:`]);
  for (const task of order) lists[assignment[task]!]!.push(tasks[task]!.id);
  return ["tasks in order, by machine", ...lists.map((list) => wrapped(oneLine(list.join(" "))))].join("\n");
}
