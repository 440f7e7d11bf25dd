import { gzipSync } from "node:zlib";
import { type FileEntry, readInstance } from "@sweeplab/scheduling";
import type { Figure } from "../../figure.ts";
import { cpuSeconds } from "../stopwatch.ts";
import { type Growth, growthOf, worstOf } from "./growth.ts";

const TASKS = 2000;
const FLOOR_SECONDS = 0.004;

const mips = [1000, 2000, 4000];
const network = { mips, bandwidth: 1e6 };

const each = <Item>(count: number, item: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => item(index));
const lines = (count: number, line: (index: number) => string): string => each(count, line).join("\n");
const amount = (index: number): number => 15_000.25 + ((index * 7919) % 100_000);

/** Tasks form a binary tree, except that the last waits for all the others, as a workflow's closing step does. */
const parentsOf = (task: number, tasks: number): number[] =>
  task === 0 ? [] : task === tasks - 1 ? each(task, (parent) => parent) : [(task - 1) >> 1];

const swf = (tasks: number): string =>
  `; Version: 2.2\n${lines(tasks, (job) => `${job + 1} ${job} 0 ${1 + (job % 900)} 1 -1 -1 1 -1 -1 1 1 1 -1 1 -1 -1 -1`)}`;

function dax(tasks: number): string {
  const uses = (file: number, link: string): string => `<uses file="f${file}" link="${link}" size="1000"/>`;
  const jobs = lines(tasks, (task) => {
    const inputs = parentsOf(task, tasks).map((parent) => uses(parent, "input"));
    return `<job id="t${task}" runtime="2.5">${uses(task, "output")}${inputs.join("")}</job>`;
  });
  const children = lines(tasks, (task) => {
    const parents = parentsOf(task, tasks).map((parent) => `<parent ref="t${parent}"/>`);
    return `<child ref="t${task}">${parents.join("")}</child>`;
  });
  return `<adag>${jobs}${children}</adag>`;
}

function wfFormat(tasks: number): string {
  const specification = {
    tasks: each(tasks, (task) => ({
      id: `t${task}`,
      parents: parentsOf(task, tasks).map((parent) => `t${parent}`),
      inputFiles: parentsOf(task, tasks).map((parent) => `f${parent}`),
      outputFiles: [`f${task}`],
    })),
    files: each(tasks, (file) => ({ id: `f${file}`, sizeInBytes: 1000 })),
  };
  const execution = { tasks: each(tasks, (task) => ({ id: `t${task}`, runtimeInSeconds: 2.5 })) };
  return JSON.stringify({ workflow: { specification, execution } });
}

const FILES: Record<string, [(tasks: number) => string | Uint8Array, Omit<FileEntry, "file">]> = {
  YAML: [(tasks) => `tasks:\n${lines(tasks, (task) => `  - { id: t${task}, length: ${amount(task)} }`)}`, { mips }],
  JSON: [(tasks) => JSON.stringify({ times: each(tasks, (task) => each(16, (at) => amount(task + at))) }), {}],
  ETC: [(tasks) => `${tasks} 16\n${lines(16 * tasks, (cell) => String(amount(cell)))}`, {}],
  "table of times": [(tasks) => lines(tasks, (task) => each(16, (at) => amount(task + at)).join()), {}],
  "table of tasks": [
    (tasks) =>
      `id,length,parents\n${lines(tasks, (task) => `${task},${amount(task)},${parentsOf(task, tasks).join(" ")}`)}`,
    { mips },
  ],
  GoCJ: [(tasks) => lines(tasks, (task) => String(Math.round(amount(task)))), { mips }],
  DAX: [dax, network],
  WfFormat: [wfFormat, network],
  SWF: [swf, { mips }],
  "gzipped SWF": [(tasks) => gzipSync(swf(tasks)), { mips }],
};

export async function readerGrowth(): Promise<Figure[]> {
  const cases: Growth[] = [];
  for (const [name, [write, options]] of Object.entries(FILES)) {
    const read = (tasks: number): Promise<number> => {
      const content = Buffer.from(write(tasks));
      return cpuSeconds(() => readInstance("file", content, { file: "file", ...options }));
    };
    // Loads and compiles the reader.
    await read(TASKS / 10);
    cases.push(await growthOf(name, TASKS, read));
  }
  return worstOf(`readers from ${TASKS} tasks`, cases, "s", FLOOR_SECONDS);
}
