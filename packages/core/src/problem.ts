import type { z } from "zod";
import type { Budget } from "./budget.ts";
import type { Files } from "./files.ts";
import type { MetricDirections, Objective } from "./objective.ts";
import type { Params } from "./parameters.ts";
import type { Random } from "./random.ts";
import type { Solver } from "./solver.ts";
import type { RunningTrial } from "./steps.ts";
import type { TraceFields } from "./trace.ts";

/** One instance as a sweep file's entry yields it. */
export interface NamedInstance<Instance> {
  name: string;
  /** A label to query and report by. */
  group?: string;
  instance: Instance;
  /** What its reader ignored or repaired, for the user to see when planning. */
  notes?: readonly string[];
}

/** An instance as a program outside this process can take it: a name, or a file. */
export type GivenInstance = string | number | { extension: string; content: Uint8Array };

export interface InstanceContext {
  files: Files;
  /** Generators draw held-out instances from a separate stream. */
  heldOut: boolean;
}

/** Everything that decides a trial's outcome, besides the solver. */
export interface TrialSetting<Instance> {
  instance: Instance;
  params: Params;
  objective: Objective;
  budget: Budget;
  seed: number;
  random: Random;
  /** For a run-time objective: how long this trial may run, in the objective's unit. */
  cutoff?: number;
  /** While it runs, for a user's solver or one with `steps`. */
  running?: RunningTrial;
}

/** What the harness found when a solver returned a usable answer. Every number is finite. */
export interface TrialScore extends TraceFields {
  value: number;
  stopped: "finished" | "budget";
  /** The problem's own metrics, scored by the harness. One that does not apply is left out. */
  metrics?: Record<string, number>;
  /** Whatever a user's solver reported about itself. */
  reported?: Record<string, unknown>;
  evaluations?: number;
  iterations?: number;
  /** The answer itself, as data that survives JSON. Asked for only when it is to be stored or shown. */
  solution?(): unknown;
}

/** A solution as a Gantt chart draws it. `lane` is an index into `lanes`; times are in seconds. */
export interface Timeline {
  lanes: string[];
  bars: { lane: number; label: string; start: number; end: number }[];
}

/** A kind of problem. The coordinator, queue and worker reach instances and solvers only through this. */
export interface Problem<Instance = unknown, Entry = unknown> {
  readonly name: string;
  /** Raised whenever the scoring of any trial changes. */
  readonly version: number;
  /** Absent when solvers report their own. */
  readonly metrics?: MetricDirections;
  readonly defaultObjective: string;
  /** One item of a sweep file's `instances:` or `test:`. */
  readonly entrySchema: z.ZodType<Entry>;
  /** Stands in for a missing `instances:`. Without it, they are required. */
  readonly defaultEntries?: readonly Entry[];
  /** One at a time, since instances can be large. Input errors carry a path within the entry. */
  instances(entry: Entry, context: InstanceContext): AsyncIterable<NamedInstance<Instance>>;
  /** Canonical bytes: their hash is the instance's identity, so names of files and defaults stay out. */
  encode(instance: Instance): Uint8Array;
  /** `content` may start at any byte offset of its buffer. */
  decode(content: Uint8Array): Instance;
  /** What a user's command is handed. */
  give(instance: Instance): GivenInstance;
  /** Whether `give` hands back an instance's file as it was read, so that no copy of it need be stored. */
  readonly keepsFiles?: boolean;
  /** Turns the JSON that a command printed into a solver's output, where the two differ. */
  receive?(answer: unknown): unknown;
  /** Numbers to query and report by, such as its size. */
  features?(instance: Instance): Record<string, number>;
  /** The metric, one to minimise, that `lowerBound` is a bound on. */
  readonly boundedMetric?: string;
  /** A proven bound that views compute `gap` from. Called once per instance and database. */
  lowerBound?(instance: Instance): number | Promise<number>;
  /** Why no solver could optimise `objective` on this instance, such as a cost without prices. */
  refuses?(instance: Instance, objective: Objective): string | undefined;
  /** The harness: runs the solver under its budget and scores the answer. Throwing fails the trial. */
  runTrial(solver: Solver<Instance>, setting: TrialSetting<Instance>): TrialScore | Promise<TrialScore>;
  /** Plain data to draw an outcome's `solution` from. */
  chart?(instance: Instance, solution: unknown): Timeline;
}
