// Reads the user's options for sbatch by the rules of sbatch(1), which are those of getopt_long(3).
import { InputError, type PlanEntry, quote, trialsOnDevices } from "@sweeplab/core";
import { split } from "shlex";

const LONG_NAMES: Readonly<Record<string, string>> = {
  a: "array",
  c: "cpus-per-task",
  e: "error",
  G: "gpus",
  h: "help",
  H: "hold",
  J: "job-name",
  k: "no-kill",
  M: "clusters",
  N: "nodes",
  o: "output",
  O: "overcommit",
  Q: "quiet",
  s: "oversubscribe",
  v: "verbose",
  V: "version",
  W: "wait",
};

/** These never take the next word as their value. */
const SWITCHES =
  `contiguous exclusive get-user-env help hold ignore-pbs nice no-kill no-requeue overcommit oversubscribe
  parsable propagate quiet reboot requeue spread-job test-only usage use-min-nodes verbose version wait`.split(/\s+/);

const SUBMITS_NOTHING = "with it sbatch submits nothing";
const OUTPUT_IS_READ = "sweeplab reads the jobs' output, and keeps it when a job fails";

/** Each with the reason. */
const REFUSED: Readonly<Record<string, string>> = {
  array: "sweeplab makes the array, and --slurm N sets its size",
  error: OUTPUT_IS_READ,
  help: SUBMITS_NOTHING,
  "job-name": "sweeplab finds and cancels its jobs by their name",
  output: OUTPUT_IS_READ,
  quiet: "sweeplab reads the job's id from what sbatch prints",
  signal: "a worker knows its time limit, and the signal would disturb it",
  "test-only": SUBMITS_NOTHING,
  usage: SUBMITS_NOTHING,
  version: SUBMITS_NOTHING,
  wait: "sweeplab has to go on while the jobs run",
  wrap: "sweeplab writes the job's script",
};

const GPU_OPTIONS = ["gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task"];
const GPU_VARIABLES = ["SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GPUS_PER_TASK"];
const KNOWN = [
  ...Object.values(LONG_NAMES),
  ...Object.keys(REFUSED),
  ...SWITCHES,
  ...GPU_OPTIONS,
  "cpus-per-gpu",
  "gres",
];

/** What `--sbatch` says. */
export class SbatchOptions {
  private readonly words: string[];
  /** By long name. As in sbatch, the last one counts. */
  private readonly values = new Map<string, string>();

  constructor(given: string | readonly string[] = []) {
    this.words = wordsOf(given);
    for (const rest = [...this.words]; rest.length > 0; ) this.readOption(rest);
    const refuse = (option: string, reason: string): never => {
      throw new InputError(`--sbatch: leave out --${option}: ${reason}`);
    };
    for (const name of this.values.keys()) if (Object.hasOwn(REFUSED, name)) refuse(name, REFUSED[name]!);
    const nodes = this.values.get("nodes") ?? "1";
    if (!/^1(-1)?$/.test(nodes)) refuse(`nodes=${nodes}`, "a worker uses one node; for more, raise --slurm N");
    if (/,|^all$/.test(this.cluster ?? "")) refuse(`clusters=${this.cluster}`, "a run uses one cluster, so name one");
  }

  get cluster(): string | undefined {
    return this.values.get("clusters");
  }

  /** The user's words, after requests for what the entries need and the user has not settled. */
  argumentsFor(entries: readonly PlanEntry[], env: NodeJS.ProcessEnv): string[] {
    const gpus = gpusFor(entries);
    const hasGpus =
      GPU_OPTIONS.some((name) => this.values.has(name)) ||
      GPU_VARIABLES.some((name) => env[name]) ||
      /\b(gpu|shard|mps)\b/.test(this.values.get("gres") ?? env.SBATCH_GRES ?? "");
    const hasCpus = this.values.has("cpus-per-task") || this.values.has("cpus-per-gpu") || env.SBATCH_CPUS_PER_GPU;
    return [
      "--nodes=1",
      // Solvers need the run's PATH and variables, also on a cluster whose default is to export none.
      "--export=ALL",
      ...(hasCpus ? [] : [`--cpus-per-task=${this.cpusFor(entries)}`]),
      ...(hasGpus || gpus === 0 ? [] : [`--gpus-per-node=${gpus}`]),
      ...this.words,
    ];
  }

  /** The CPUs that a job asks for: by default enough for any one trial, and for all the trials that share a GPU. */
  cpusFor(entries: readonly PlanEntry[]): number {
    const needs = entries.map(({ cores, gpus }) => cores * (gpus && gpus < 1 ? trialsOnDevices(1, gpus) : 1));
    return Number(this.values.get("cpus-per-task")) || Math.max(...needs);
  }

  /** Takes one option, or several short ones in one word, off the front of `rest`. */
  private readOption(rest: string[]): void {
    const word = rest.shift()!;
    const nextValue = (): string => {
      if (rest.length > 0) return rest.shift()!;
      throw new InputError(`--sbatch: ${word} needs a value`);
    };
    const [, long, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (long !== undefined) {
      // sbatch accepts the start of a name. Plugins and later versions add switches that are not listed here.
      const name = KNOWN.includes(long) ? long : (KNOWN.find((known) => known.startsWith(long)) ?? long);
      const isSwitch = SWITCHES.includes(name) || rest[0]?.startsWith("-");
      this.values.set(name, attached ?? (isSwitch ? "" : nextValue()));
    } else if (/^-[a-zA-Z]/.test(word)) {
      for (let at = 1; at < word.length; at++) {
        const name = LONG_NAMES[word[at]!] ?? word[at]!;
        const isSwitch = SWITCHES.includes(name);
        this.values.set(name, isSwitch ? "" : word.slice(at + 1) || nextValue());
        // Whatever follows -k is its optional value.
        if (!isSwitch || name === "no-kill") break;
      }
    } else {
      const example = '--sbatch "--partition=short --time=2:00:00"';
      throw new InputError(`--sbatch: ${quote(word)} is not an option; give only sbatch's options, as in ${example}`);
    }
  }
}

export const gpusFor = (entries: readonly PlanEntry[]): number =>
  Math.ceil(Math.max(...entries.map(({ gpus = 0 }) => gpus)));

function wordsOf(given: string | readonly string[]): string[] {
  if (Array.isArray(given) && given.every((word) => typeof word === "string")) return [...given];
  if (typeof given !== "string") throw new InputError(`sbatch: received ${quote(given)}; give text or a list of words`);
  try {
    return split(given);
  } catch {
    throw new InputError(`--sbatch: received ${quote(given)}, which ends within quotes or after a backslash; close it`);
  }
}
