import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readProcFile } from "@sweeplab/processes";
import type { Client, Input, Sweep } from "@sweeplab/server/client";
import { builtCli } from "../command.ts";
import { cpuSecondsOf } from "../process-use.ts";
import { clientOf, submit, withService } from "../service.ts";
import { AXES, isScheduling, ROW_AXES, smallSweep, TRIALS, type Uses, uploadedFiles } from "./workload.ts";

/** At a scale of 1. */
const SMALL_SWEEPS = 6;

/** The kernel counts CPU time in hundredths of a second, so calls that take less are made this often. */
const QUICK_CALLS = 20;

type SweepPart = "overview" | "definition" | "results" | "report" | "export";
type PartInput = Input<"get", `/sweeps/{sweep}/${SweepPart}`>;
type PartQuery = NonNullable<PartInput["query"]>;

type Job = [name: string, work: () => Promise<unknown>];

/** The CPU time of each route, over the service's processes but not its solvers'. Each process has started before. */
export function apiUses(folder: string, scale: number): Promise<Uses> {
  return withService(builtCli(), ["--db", join(folder, "sweeplab.db")], async (link, pid) => {
    const client = clientOf(link);
    await warmUp(client);
    const uses: Uses = new Map();
    const spent = (): number => familyOf(pid).reduce((sum, member) => sum + cpuSecondsOf(member), 0);
    for (const [name, work] of [
      ...submitting(client, folder, scale),
      ...(await reading(client)),
      ...watching(client),
    ]) {
      const before = spent();
      await work();
      uses.set(name, { seconds: spent() - before });
    }
    return uses.set("the service's largest process", { megabytes: Math.max(...familyOf(pid).map(peakOf)) });
  });
}

function familyOf(pid: number): number[] {
  const isChild = (other: number): boolean => readProcFile(`${other}/status`).includes(`\nPPid:\t${pid}\n`);
  return [pid, ...readdirSync("/proc").map(Number).filter(isChild)];
}

const peakOf = (pid: number): number => Number(/^VmHWM:\s+(\d+)/m.exec(readProcFile(`${pid}/status`))?.[1]) / 1024;

/** The answer is read and dropped. */
const fetched = async (answer: Promise<Response>): Promise<unknown> => (await answer).arrayBuffer();

/** Its events end when it does. */
const finished = (client: Client, { name }: Sweep): Promise<unknown> =>
  fetched(client.send("get", "/sweeps/{sweep}/events", { path: { sweep: name } }));

const named = (name: string, sweep: object): string => JSON.stringify({ ...sweep, name });

async function warmUp(client: Client): Promise<void> {
  await finished(client, await submit(client, named("first", smallSweep(0))));
  for (const route of ["results", "overview", "report"] as const)
    await client.get(`/sweeps/{sweep}/${route}`, { path: { sweep: "first" } });
  await fetched(client.send("get", "/trials/{trial}/gantt", { path: { trial: 1 } }));
  await client.post("/query", { body: { sql: "SELECT 1" } });
}

function submitting(client: Client, folder: string, scale: number): Job[] {
  const upload = {
    fileName: "uploads.json",
    text: JSON.stringify({ instances: [{ file: "uploads/*", mips: [1, 2, 3] }], solvers: [{ solver: "fcfs" }] }),
    files: uploadedFiles(scale).map((name): [string, Blob] => [name, new Blob([readFileSync(join(folder, name))])]),
  };
  const endless = named("endless", { ...smallSweep(0), seeds: 100 * TRIALS * scale, solvers: [{ solver: "sa" }] });
  const submitMany = async (): Promise<void> => {
    const sweeps: Sweep[] = [];
    for (let at = 1; at <= SMALL_SWEEPS * scale; at++)
      sweeps.push(await submit(client, named(`${at}`, smallSweep(at))));
    for (const sweep of sweeps) await finished(client, sweep);
  };
  return [
    ["POST checks (files)", () => client.upload("/checks", upload)],
    ["POST estimates (files)", () => client.upload("/estimates", upload)],
    [
      "POST sweeps, and events to its end (files)",
      async () => finished(client, await client.upload("/sweeps", upload)),
    ],
    ["POST sweeps (sweeps)", submitMany],
    ["POST sweeps (planned trials)", () => submit(client, endless)],
    ...(["pause", "resume", "cancel"] as const).map(
      (verb): Job => [`POST ${verb}`, () => client.post(`/sweeps/{sweep}/${verb}`, { path: { sweep: "endless" } })],
    ),
  ];
}

async function reading(client: Client): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const axis of AXES) {
    const path = { sweep: axis };
    const { done } = await client.get("/sweeps/{sweep}", { path });
    const { rows } = await client.get("/sweeps/{sweep}/results", { path, query: { limit: 1, offset: done - 1 } });
    const { trial, solver, instance } = rows[0]!;
    const get = (part: SweepPart, query: PartQuery = {}, label = Object.values(query).join(" ")): number =>
      jobs.push([
        `GET ${part} ${label} (${axis})`,
        () => fetched(client.send("get", `/sweeps/{sweep}/${part}`, { path, query } as PartInput)),
      ]);
    const offset = Math.max(0, done - 100);
    get("overview");
    get("definition");
    get("results", { offset }, "last page");
    get("results", { offset, sort: "value", order: "desc" }, "last page by value");
    get("results", { solver, instance, sort: "seconds" }, "of a solver and instance");
    get("results", { status: "failed" });
    jobs.push([`GET trial (${axis})`, () => client.get("/trials/{trial}", { path: { trial } })]);
    if (isScheduling(axis))
      jobs.push([
        `GET gantt (${axis})`,
        () => fetched(client.send("get", "/trials/{trial}/gantt", { path: { trial } })),
      ]);
    if (!ROW_AXES.includes(axis)) continue;
    for (const format of ["json", "text", "html", "markdown", "latex"] as const) get("report", { format });
    get("export", { format: "sqlite" });
    for (const content of ["results", "traces", ...(isScheduling(axis) ? ["loads" as const] : [])] as const)
      get("export", { content });
    const sql = `SELECT * FROM results WHERE sweep = '${axis}'`;
    for (const format of ["json", "csv", "table"] as const) {
      jobs.push([
        `POST query ${format} (${axis})`,
        () => fetched(client.send("post", "/query", { body: { sql, format } })),
      ]);
    }
  }
  return jobs;
}

function watching(client: Client): Job[] {
  const often = (name: string, ask: () => Promise<unknown>): Job => [
    `GET ${name}, ${QUICK_CALLS} times`,
    async () => {
      for (let call = 0; call < QUICK_CALLS; call++) await ask();
    },
  ];
  return [
    often("sweeps/seeds", () => client.get("/sweeps/{sweep}", { path: { sweep: "seeds" } })),
    ...(["sweeps", "workers", "views"] as const).map((name) => often(name, () => client.get(`/${name}`))),
  ];
}
