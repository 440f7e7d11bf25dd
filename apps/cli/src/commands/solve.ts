import { InputError, type Params } from "@sweeplab/core";
import { solveInstance } from "@sweeplab/library/solve";
import { tell } from "../terminal/tell.ts";
import { type ScheduleFlags, writeSchedule } from "../terminal/write-schedule.ts";

interface Flags extends ScheduleFlags {
  solver: string;
  param?: Params;
  objective?: string;
  seed?: number;
  evaluations?: number;
  seconds?: number;
  mips?: number[];
  bandwidth?: number | "free";
  tasks?: number;
  machines?: number;
}

export default async function solve(file: string, flags: Flags): Promise<void> {
  const { solver, param: params, objective, seed, evaluations, seconds, mips, bandwidth, tasks, machines } = flags;
  const options = { solver, params, objective, seed, budget: { evaluations, seconds }, onNote: tell };
  const schedule = await solveInstance({ file, mips, bandwidth, tasks, machines }, options).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(withOptions(error.message)) : error;
  });
  await writeSchedule(schedule, flags);
}

/** Turns advice about a sweep file's keys, such as `mips: [1, 2]`, into advice about options. */
function withOptions(message: string): string {
  return message.replace(/; .*$/, (advice) =>
    advice
      .replace(/\bmips: \[(.*?)\]/g, (_, speeds: string) => `--mips ${speeds.replaceAll(" ", "")}`)
      .replace(/\b(mips|bandwidth|tasks|machines):/g, "--$1"),
  );
}
