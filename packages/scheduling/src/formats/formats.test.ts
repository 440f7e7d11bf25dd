import { gzipSync } from "node:zlib";
import { InputError } from "@sweeplab/core";
import { describe, expect, it } from "vitest";
import { damagedCopies } from "../../../../test/support/damage.ts";
import { lowerBound } from "../bounds/index.ts";
import { MAX_UNZIPPED_BYTES } from "../limits.ts";
import { buildInstance, type InstanceParts } from "../parts.ts";
import { readInstance } from "./index.ts";
import type { FileEntry } from "./reader.ts";

type Options = Omit<FileEntry, "file">;

const read = (content: string | Uint8Array, options: Options = {}): ReturnType<typeof readInstance> =>
  readInstance("in/f", Buffer.from(content), { file: "in/f", ...options });

const mips = [1000, 2000];
const shape = { tasks: 3, machines: 2 };
const matrix = { work: { times: [1.5, 2, 3, 4, 0, 6], machines: 2 } };
const lengths = { work: { length: [15000, 40000, 27500], mips } };
const network = { mips, bandwidth: 100 };
const workflow = { work: { length: [1500, 2000], mips }, taskIds: ["a", "b"], edges: [{ from: 0, to: 1, cost: 3 }] };

const swfJob = (id: number, submitted: number, runtime: number, processors = 1, status = 1): string =>
  `${id} ${submitted} -1 ${runtime} ${processors} -1 -1 -1 -1 -1 ${status} 1 1 -1 -1 -1 -1 -1\n`;
const swf = `; Version: 2.2\n${swfJob(1, 0, 5, 8)}${swfJob(2, 3, -1)}${swfJob(4, 7, 1, 1, 2)}${swfJob(4, 7, 2)}`;

const dax = `<?xml version="1.0"?>
<adag>
  <job id="a" runtime="1.5"><uses file="x" link="output" size="300"/><uses file="y" link="output" size="9"/></job>
  <job id="b"><profile namespace="pegasus" key="runtime">2</profile><uses name="x" link="input" size="1"/></job>
  <child ref="b"><parent ref="a"/><parent ref="a"/></child>
</adag>`;

/** DAX 3.6, in which `writer` and `reader` go inside each job's use of the file. */
const dax3 = ({ catalog = "", writer = "", reader = "" }): string => `<adag version="3.6">${catalog}
  <job id="a"><metadata key="runtime"><![CDATA[1.5]]></metadata><uses name="x" link="output">${writer}</uses></job>
  <job id="b"><profile namespace="env" key="runtime">java</profile><profile namespace="pegasus" key="runtime">
    2 <!-- seconds -->
  </profile><uses name="x" link="input">${reader}</uses></job>
  <child ref="b"><parent ref="a"/></child>
</adag>`;
const sized = '<metadata key="size">300</metadata>';

const inlineWorkflow = (list: string, runtime: string, size: string): string =>
  JSON.stringify({
    workflow: {
      [list]: [
        { name: "a", [runtime]: 1.5, children: ["b"], files: [{ name: "x", link: "output", [size]: 300 }] },
        { name: "b", [runtime]: 2, parents: ["a"], files: [{ name: "x", link: "input", [size]: 300 }] },
      ],
    },
  });
const splitWorkflow = JSON.stringify({
  workflow: {
    specification: {
      tasks: [
        { id: "a", name: "same", outputFiles: ["x"] },
        { id: "b", name: "same", parents: ["a"], inputFiles: ["x"] },
      ],
      files: [{ id: "x", sizeInBytes: 300 }],
    },
    execution: {
      tasks: [
        ["b", 2],
        ["a", 1.5],
      ].map(([id, runtimeInSeconds]) => ({ id, runtimeInSeconds })),
    },
  },
});

const wholeModel = `tasks:
  - { id: a, length: 1500, priority: 2 }
  - { id: b, length: 2000, release: 4 }
machines:
  - { id: x, mips: 1000, price: 2, busyPower: 9, idlePower: 3, site: east, load: [{ from: 5, share: 0.5 }] }
  - { id: y, mips: 2000, site: west }
edges:
  - { from: a, to: b, cost: 3 }
`;

const samples: [string, string, Options, InstanceParts][] = [
  [
    "an instance file",
    wholeModel,
    {},
    {
      ...workflow,
      priority: [2, 1],
      release: [0, 4],
      machineIds: ["x", "y"],
      price: [2, 0],
      busyPower: [9, 0],
      idlePower: [3, 0],
      site: [0, 1],
      load: [
        { from: [0, 5], share: [1, 0.5] },
        { from: [0], share: [1] },
      ],
    },
  ],
  ["a JSON matrix", '{"times": [[1.5, 2], [3, 4], [0, 6]]}', {}, matrix],
  ["YAML with old line ends", "times:\r- [1.5, 2]\r- [3, 4]\r- [0, 6]", {}, matrix],
  ["ETC", "3 2 0\n1.5\n2\n3\n4\n0\n6\n", {}, matrix],
  ["ETC with mixed line ends", "3 2\r1.5\r2\r3\r4\r0\r6\n", {}, matrix],
  ["ETC with a short header and a gap", "\uFEFF3 2\r\n1.5\r\n2\r\n\r\n3\r\n4\r\n0\r\n6", {}, matrix],
  ["ETC with a title and decimal commas", "My matrix\n3 2\n1,5\n2\n3\n4\n0\n6", {}, matrix],
  ["large ETC of kind 1", "3 2 1\n1.5\n2\n3\n4\n0\n6\n", {}, matrix],
  ["large ETC of kind 2, with its shape repeated", "3 2 2\n1.5\n2\n3\n4\n0\n6\n", shape, matrix],
  [
    "ETC by rows as wide as its header",
    "2 3 1\n1 2 3\n4 5 6\n",
    {},
    { work: { times: [1, 2, 3, 4, 5, 6], machines: 3 } },
  ],
  ["a table that starts like ETC", "5 3 1\n4 2 2\n", {}, { work: { times: [5, 3, 1, 4, 2, 2], machines: 3 } }],
  [
    "headerless ETC that starts like a header",
    "5 3 1\n4 2 2\n",
    { format: "etc", tasks: 2, machines: 3 },
    { work: { times: [5, 3, 1, 4, 2, 2], machines: 3 } },
  ],
  [
    "times under numbered machines",
    "Task/Machine,1,2\n1,1.5,2\n2,3,4\n3,0,6",
    {},
    { ...matrix, taskIds: [..."123"], machineIds: [..."12"] },
  ],
  ["lengths after their count", "3\n15000\n40000\n27500", { mips, tasks: 3 }, lengths],
  ["ETC by rows", "3 2\n1.5 2\n3 4\n0 6\n", {}, matrix],
  ["ETC with no header", "1.5\n2\n3\n4\n0\n6\n", shape, matrix],
  ["ETC with priorities", "2\n1\n5\n1.5\n2\n3\n4\n0\n6\n", shape, { ...matrix, priority: [2, 1, 5] }],
  ["bare times", "1.5,2\n3,4\n0,6\n", {}, matrix],
  ["numbered times", "1,1.5,2\n2,3,4\n3,0,6\n", { machines: 2 }, { ...matrix, taskIds: ["1", "2", "3"] }],
  ["times from pandas", ",0,1\n0,1.5,2\n1,3,4\n2,0,6\n", {}, matrix],
  [
    "named times",
    "Task;x;y;Remarks\na;1,5;2;checked\nb;3;4\nc;0;6",
    {},
    { ...matrix, taskIds: [..."abc"], machineIds: [..."xy"] },
  ],
  ["GoCJ", "15000\n40000\n27500", { mips }, lengths],
  ["GoCJ with more columns", "15000,3,7\n40000,1,7\n27500,2,9", { mips }, lengths],
  ["lengths with prices", "Length (MI)\n15000\n40000\n27500", { mips, price: 2 }, { ...lengths, price: [2, 2] }],
  [
    "a table of tasks",
    "ID,Runtime,Arrival time,parents,note\na,1.5,,,first\nb,2,4,a\n",
    { mips },
    { ...workflow, release: [0, 4], edges: [{ from: 0, to: 1, cost: 0 }] },
  ],
  ["DAX", dax, network, workflow],
  ["DAX 3.6 with sizes as metadata", dax3({ writer: sized, reader: sized.replace("300", "1") }), network, workflow],
  ["DAX 3.6 with sizes in its catalog", dax3({ catalog: `<file name="x">${sized}</file>` }), network, workflow],
  ["DAX 3.6 with sizes on inputs", dax3({ reader: sized }), network, workflow],
  [
    "DAX that passes standard output",
    dax3({ reader: sized }).replace(/<uses.*?uses>/, '<stdout name="x"/>'),
    network,
    workflow,
  ],
  ["DAX with no sizes", dax3({}), { mips, bandwidth: "free" }, { ...workflow, edges: [{ from: 0, to: 1, cost: 0 }] }],
  [
    "WfFormat with one file name in two folders",
    inlineWorkflow("tasks", "runtime", "size")
      .replaceAll('"name":"x"', '"name":"x","path":"/1/"')
      .replace("300}", '300},{"name":"x","path":"/2/","link":"output","size":7}'),
    network,
    workflow,
  ],
  ["WfFormat 1.2", inlineWorkflow("jobs", "runtime", "size"), network, workflow],
  ["WfFormat 1.3", inlineWorkflow("tasks", "runtime", "size"), network, workflow],
  ["WfFormat 1.4", inlineWorkflow("tasks", "runtimeInSeconds", "sizeInBytes"), network, workflow],
  ["WfFormat 1.5", splitWorkflow, network, workflow],
  ["SWF", swf, { mips }, { work: { length: [5000, 2000], mips }, release: [0, 7], taskIds: ["1", "4"] }],
  ["the start of an SWF log", swf, { mips, first: 1 }, { work: { length: [5000], mips }, taskIds: ["1"] }],
];

describe.each(samples)("%s", (_, text, options, parts) => {
  it("is read, also gzipped", async () => {
    for (const content of [text, gzipSync(text)]) {
      expect(await read(content, options)).toMatchObject({ name: "f" });
      expect((await read(content, options)).instance).toEqual(buildInstance(parts));
    }
  });

  it("gives a sound instance or an input error, however it is damaged", async () => {
    for (const damaged of damagedCopies(text, 150)) {
      const outcome = await read(damaged, options).catch((error: Error) => error);
      if (outcome instanceof Error) expect(outcome, damaged).toBeInstanceOf(InputError);
      else expect(Number.isFinite(lowerBound(outcome.instance)), damaged).toBe(true);
    }
  });
});

it("says what it ignored or repaired", async () => {
  expect((await read(swf, { mips })).notes).toEqual([
    "jobs with an unknown submit time or runtime, left out: 1",
    "lines that describe part of a job, left out: 1",
    "jobs that used several processors, each run on one machine for its recorded time: 1",
  ]);
  expect((await read(dax.replace("1.5", "-1"), network)).notes).toEqual(["negative runtimes, counted as 0: 1"]);
  expect((await read("length,deadline\n1,2\n", { mips })).notes).toEqual(["columns ignored: deadline"]);
});

it.each([
  ["1.5\n2\n3\n4\n", {}, "for a matrix give its shape"],
  ["3 2 0\n1\n2\n", {}, "has 2 values, but its header says 3 tasks × 2 machines"],
  ["500000 100 0\n1\n", {}, "has 1 values"],
  ["99999999999 99999 0\n1\n", {}, "tasks are too many"],
  ["2 1 0\n1.5\n2\n3\n4.5\n", {}, "format: etc-priorities"],
  ["1 2 0\n1\nInfinity\n", {}, 'in/f:3: received "Infinity"'],
  ["1 2 0\n1\n2\n", { tasks: 5 }, "its number of tasks is 1, not 5"],
  ["1 2 0\n1\n2\n", { mips }, "brings its own machines"],
  ["a,b\n1,2\n3\n4,5\n", {}, "in/f:3: received 1 cell, but line 1 has 2"],
  ["NaN,NaN\n1,2\n", {}, 'in/f:1: received "NaN"'],
  ["1,7\n2,8\n3,4\n", {}, "write machines: 1 if it holds labels"],
  ["7,5\n9,8\n3,4\n", { mips }, "add a header"],
  ["id,length\na,-1\n", { mips }, 'in/f:2: received "-1" as length'],
  ["id,length\na,1\na,2\n", { mips }, 'in/f:3: the id "a" is used twice'],
  ["id,lenght\na,1\n", { mips }, "none of its columns (id, lenght) is length"],
  ["id,length\na,1\n", {}, "brings no machines"],
  ["", {}, "it is empty"],
  ["id,length\n", { mips }, "there are no tasks"],
  ["P\0K", {}, "not UTF-8"],
  [`${wholeModel}  - { from: b, to: a }`, {}, "in/f:9: edges[1]: these tasks wait for each other in a cycle"],
  [`${wholeModel}  - { from: a, to: b }`, {}, "in/f:9: edges[1]: the edge a → b is given twice"],
  [wholeModel.replace("to: b", "to: B"), {}, 'in/f:8: edges[0]: no task has the id "B"; did you mean b?'],
  [wholeModel.replace("1500", ".inf"), {}, "in/f:2: tasks[0].length: received .inf"],
  ["times:\n  - [1, 2]\n  - [3]", {}, "in/f:3: times[1]: received 1 times for 2 machines"],
  [`{"times": [\n${"[1, 2],\n".repeat(13_000)}[1, "x"]]}`, {}, 'in/f:13002: times[13000][1]: received "x"'],
  [`{"times": [${"[1, 2], ".repeat(1_100_000)}`, {}, "it is not valid JSON"],
  [`{"times": ${"[".repeat(60_000)}${"]".repeat(60_000)}}`, {}, "in/f:1"],
  ["times: &loop [*loop]", {}, "in/f:1: times[0][0]: received [[["],
  [dax, { mips }, "or bandwidth: free"],
  [dax.replace('parent ref="a"', 'parent ref="z"'), network, 'in/f:5: no task has the id "z"'],
  [dax.replace(' runtime="1.5"', ""), network, 'in/f:3: job "a" has no runtime'],
  [dax.slice(0, -9), network, "not valid XML"],
  ['<!DOCTYPE adag [<!ENTITY e "x">]><adag>&e;</adag>', network, "undefined entity"],
  ["3 2 7\n1.5\n2\n3\n4\n0\n6\n", {}, 'in/f:1: received "3 2 7"; expected the header'],
  ["3 2 2 5\n1.5\n2\n3\n4\n0\n6\n", {}, "expected the header"],
  ["3 2 2\n1.5\n2\n3\n", {}, "has 3 values"],
  ["3 2 1\n1.5\n2\n3\n4\n0\n6\n", { mips }, "brings its own machines"],
  ["3x2\n1.5\n2\n3\n4\n0\n6\n", {}, 'in/f:1: the format is not recognised: its only numbers stand under "3x2"'],
  ["id,runtime_ms\na,1\nb,2\n", {}, "the format is not recognised"],
  ["3 2\n1 2 3\n4 5 6\n", {}, "give a row per task, not per machine"],
  ["1 2\n0x10\n2\n", {}, 'received "0x10"'],
  ["vm,t1,t2\na,1,2\nb,3,4\n", {}, "suggests a row per machine"],
  ["task,x,y,Total\na,1,2,3\n", {}, '"Total" does not look like a machine'],
  ["task,x,,y\na,1,2,3\n", {}, "column 3 has no heading"],
  ["t,m1,m2\n1,5,6\n2,7,8\n3,9,4\n", {}, '"t" counts up by one'],
  [`10\n${"7\n".repeat(10)}`, { mips }, "write tasks: 10 if it is their number"],
  ["1000 2000 20000\n", { mips }, "give each task a line"],
  ["7,5\n9,8\n3,4\n", { mips, format: "gocj" }, "add a header"],
  ["; Version: 2\n1 0 5 20000\n2 3 5 30000\n", { mips }, "a job is 18 numbers"],
  [dax3({}), network, 'in/f:2: "a" passes "x" to "b", but its size is missing'],
  [dax3({ writer: sized.replace("300", "3 MB") }), network, 'received "3 MB" as a size'],
  [dax.replace('id="b"', 'id="b" runtime="9"'), network, "in/f:4: the runtime is given as 9 and as 2"],
  [dax.replace(' link="input"', ""), network, 'in/f:4: "x" has no link'],
  [dax.replace('"input"', '"in"'), network, 'received "in" as a link'],
  [dax.replace("<uses name", "<use name"), network, "DAX has no <use> inside <job>; did you mean uses?"],
  [dax.replace("<child", '<edge from="a" to="b"/><child'), network, "DAX has no <edge> inside <adag>"],
  [dax.replace(/<child.*/, ""), network, "the workflow lists no dependencies"],
  [inlineWorkflow("tasks", "runtime", "sizeInKB"), network, "its size is missing"],
  [inlineWorkflow("tasks", "runtime", "size").replace('"output"', '"out"'), network, "files[0].link"],
  [splitWorkflow.replace('"id":"x"', '"id":"z"'), network, "its size is missing"],
  [splitWorkflow.replace("{", '{"schemaVersion":"2.0",'), network, "read up to version 1.6"],
  [splitWorkflow.replace("1.5}", '1.5},{"id":"a","runtimeInSeconds":9}'), network, 'the id "a" is used twice'],
  [splitWorkflow.replace("1.5}", '1.5},{"id":"c","runtimeInSeconds":9}'), network, "is not in specification.tasks"],
  [`${swf}5 6 7\n`, { mips }, "in/f:6: received"],
] as [string, Options, string][])("refusal %#", async (text, options, message) => {
  await expect(read(text, options)).rejects.toThrow(message);
});

it("stops unzipping at the limit", async () => {
  const piece = gzipSync(Buffer.alloc(MAX_UNZIPPED_BYTES / 64, "1\n"));
  await expect(read(Buffer.concat(Array(1000).fill(piece)))).rejects.toThrow("it unzips to more than the limit");
  await expect(read(piece.subarray(0, 99))).rejects.toThrow("it cannot be unzipped");
});
