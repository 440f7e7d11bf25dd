import { times } from "../tuning/scenario.ts";
import type { Run } from "./curves.ts";
import type { PythonServer } from "./python-server.ts";

export const SEEDS = times(10, (index) => index + 1);

export type Recording = Omit<Run, "task" | "seed"> & { version: string };

/** A peer's side of a contest. */
export interface Entrant {
  /** Stored with its runs, which are refused once these change. */
  settings: object;
  /** `server` runs peers/ask_tell.py. */
  record(task: string, seed: number, server: PythonServer): Promise<Recording>;
}

/** One comparison with other tuners, each of which runs every task with every seed. */
export interface Contest {
  name: string;
  tasks(): string[];
  peers: Record<string, Entrant>;
}
