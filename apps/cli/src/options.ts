import { type Command, InvalidArgumentError, Option } from "commander";

const MAX_CORES = 1024;

export function numberFrom(isValid: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !isValid(Number(text))) throw new InvalidArgumentError(`Give ${expected}.`);
    return Number(text);
  };
}

export const seconds = numberFrom((value) => Number.isFinite(value) && value >= 0, "a number of seconds");

export const wholeNumber = (min: number, max: number): ((text: string) => number) =>
  numberFrom(
    (value) => Number.isInteger(value) && value >= min && value <= max,
    `a whole number from ${min} to ${max}`,
  );

/** An empty variable, as in `SWEEPLAB_REDIS= sweeplab ...`, counts as unset. */
for (const name of ["SWEEPLAB_DB", "SWEEPLAB_REDIS"]) if (process.env[name] === "") delete process.env[name];

export const dbOption = (description = "the database (default: sweeplab.db)"): Option =>
  new Option("--db <file>", description).env("SWEEPLAB_DB");

export const redisOption = (description: string): Option =>
  new Option("--redis <url>", description).env("SWEEPLAB_REDIS");

export const sshOption = (): Option =>
  new Option("--ssh <hosts>", "start workers on these hosts, such as a,me@b; 4/a uses only four cores of a")
    .argParser((hosts, earlier: string[] = []) => [...earlier, hosts])
    .conflicts("server");

export const coresOption = (min: number, note = ""): Option =>
  new Option("--cores <n>", `how many cores to use on this host${note} (default: the CPUs allotted)`).argParser(
    wholeNumber(min, MAX_CORES),
  );

export const gpusOption = (): Option =>
  new Option("--gpus <ids>", "the GPUs that trials may use, such as 0,1 (default: those allotted)");

export const memoryOption = (): Option =>
  new Option("--memory <mb>", "megabytes that one trial may use (default: a share of this host's memory)").argParser(
    wholeNumber(100, 100_000_000),
  );

export const formatOption = (formats: readonly string[]): Option =>
  new Option("--format <format>", "the output format").choices(formats).default(formats[0]);

export const outOption = (description = "the file to write (default: standard output)"): Option =>
  new Option("--out <path>", description);

/** Adds --server. With it, SWEEPLAB_DB and SWEEPLAB_REDIS are ignored, and options for this host are refused. */
export const withServerOption = (command: Command): Command =>
  command
    .option("--server <url>", "use a running `sweeplab serve`, with its token in SWEEPLAB_TOKEN")
    .hook("preAction", () => {
      const local = ["db", "redis", "cores", "gpus", "memory", "slurm", "sbatch"].find(
        (name) => command.getOptionValueSource(name) === "cli",
      );
      if (local && command.opts().server !== undefined) {
        command.error(`error: the service has its own --${local}; leave it out with --server`);
      }
    });

/** Refuses --server with `advice`, where commander would only call the option unknown. */
export const refusingServer = (command: Command, advice: string): Command =>
  command.addOption(new Option("--server <url>").hideHelp()).hook("preAction", () => {
    if (command.opts().server !== undefined) command.error(`error: a service cannot ${command.name()}; ${advice}`);
  });
