import { gzipSync } from "node:zlib";
import { type FileEntry, readInstance } from "@sweeplab/scheduling";
import type { Figure } from "../../figure.ts";
import { Footprints, type Job } from "./footprint.ts";
import { each } from "./growth.ts";

const TASKS = 2000;

const mips = [1000, 2000, 4000];
const network = { mips, bandwidth: 1e6 };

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

function inlineWfFormat(tasks: number): string {
  const file = (task: number, link: string): object => ({ name: `f${task}`, link, sizeInBytes: 1000 });
  const written = each(tasks, (task) => ({
    name: `t${task}`,
    runtimeInSeconds: 2.5,
    parents: parentsOf(task, tasks).map((parent) => `t${parent}`),
    files: [file(task, "output"), ...parentsOf(task, tasks).map((parent) => file(parent, "input"))],
  }));
  return JSON.stringify({ workflow: { tasks: written } });
}

function yamlGraph(tasks: number): string {
  const edges = each(tasks, (to) => parentsOf(to, tasks).map((from) => `  - from: ${from}\n    to: ${to}\n`));
  return `tasks:\n${lines(tasks, (task) => `  - length: ${amount(task)}`)}\nedges:\n${edges.flat().join("")}`;
}

const row = (task: number, machines: number): number[] => each(machines, (machine) => amount(task + machine));
const headedTimes = (tasks: number, machines: number): string =>
  `id,${each(machines, (machine) => `vm${machine}`)}\n${lines(tasks, (task) => `t${task},${row(task, machines)}`)}`;

const FILES: Record<string, [(tasks: number) => string | Uint8Array, Omit<FileEntry, "file">]> = {
  YAML: [(tasks) => `tasks:\n${lines(tasks, (task) => `  - { id: t${task}, length: ${amount(task)} }`)}`, { mips }],
  "YAML graph": [yamlGraph, { mips }],
  "YAML matrix": [(tasks) => `times:\n${lines(tasks, (task) => `  - [${row(task, 4).join(", ")}]`)}`, {}],
  JSON: [(tasks) => JSON.stringify({ times: each(tasks, (task) => row(task, 16)) }), {}],
  ETC: [(tasks) => `${tasks} 16\n${lines(16 * tasks, (cell) => String(amount(cell)))}`, {}],
  "ETC with no header": [(tasks) => lines(tasks, (task) => row(task, 16).join(" ")), {}],
  "ETC with priorities": [
    (tasks) =>
      `${tasks} 16\n${lines(tasks, (task) => String(1 + (task % 5)))}\n${lines(tasks, (task) => row(task, 16).join(" "))}`,
    {},
  ],
  "table of times": [(tasks) => lines(tasks, (task) => row(task, 16).join()), {}],
  "table of times with a header": [(tasks) => headedTimes(tasks, 16), {}],
  "table of 20 tasks on many machines": [(size) => headedTimes(20, size / 4), {}],
  "table of tasks": [
    (tasks) =>
      `id,length,parents\n${lines(tasks, (task) => `${task},${amount(task)},${parentsOf(task, tasks).join(" ")}`)}`,
    { mips },
  ],
  GoCJ: [(tasks) => lines(tasks, (task) => String(Math.round(amount(task)))), { mips }],
  DAX: [dax, network],
  "WfFormat 1.5": [wfFormat, network],
  "WfFormat 1.4": [inlineWfFormat, network],
  SWF: [swf, { mips }],
  "gzipped SWF": [(tasks) => gzipSync(swf(tasks)), { mips }],
};

/** Every reader, as its file grows tenfold. */
export async function readerGrowth(): Promise<Figure[]> {
  const footprints = new Footprints(`readers from ${TASKS} tasks`);
  for (const [name, [write, options]] of Object.entries(FILES)) {
    const reading = (tasks: number): Job => {
      const content = Buffer.from(write(tasks));
      return () => readInstance("file", content, { file: "file", ...options });
    };
    // Loads and compiles the reader.
    await reading(TASKS / 10)();
    await footprints.add(name, reading(TASKS), reading(10 * TASKS));
  }
  return footprints.figures();
}
