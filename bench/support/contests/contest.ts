import { times } from "../tuning/scenario.ts";
import type { Run } from "./curves.ts";

export const SEEDS = times(10, (index) => index + 1);

type Recording = Omit<Run, "task" | "seed"> & { version: string };

/** A peer's side of a contest. */
export interface Entrant {
  /** Stored with its runs, which are refused once these change. */
  settings: object;
  record(task: string, seed: number): Promise<Recording>;
}

/** One comparison with other tuners, each of which runs every task with every seed. */
export interface Contest {
  name: string;
  tasks(): string[];
  peers: Record<string, Entrant>;
}
