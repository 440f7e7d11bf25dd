import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import {
  coresOption,
  dbOption,
  formatOption,
  gpusOption,
  locally,
  memoryOption,
  outOption,
  redisOption,
  remotely,
  seconds,
  sshOption,
  wholeNumber,
} from "./options.ts";
import { aggregateOption, names, namingColumns, numbers, reporting } from "./report-options.ts";
import { counting, showingSchedule, solving } from "./schedule-options.ts";

/** A command's code loads only when it is called, which keeps --help and every other command quick to start. */
function lazily<Args extends unknown[]>(
  load: () => Promise<{ default: (...args: Args) => Promise<void> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load()).default(...args);
}

function reworded(error: string): string {
  const hasHosts = process.argv.some((word) => /^--ssh(=|$)/.test(word));
  const hint =
    hasHosts && error.includes("too many arguments") ? "Join hosts with commas, as in --ssh lab1,lab2\n" : "";
  // A mistyped option is echoed, and may be a URL with a password.
  return error.replace(/:\/\/\S*@/g, "://***@") + hint;
}

export const program = new Command("sweeplab")
  .description("Runs solver × parameter × instance × seed trials on one host or many, and compares the results.")
  .version(manifest.version)
  .showSuggestionAfterError()
  .configureOutput({ outputError: (text, write) => write(reworded(text)) })
  .exitOverride();

const coordinating = (command: Command): Command =>
  command
    .addOption(dbOption())
    .addOption(redisOption("share the work with workers on this Redis"))
    .addOption(coresOption(0, "; 0 leaves the work to workers"))
    .addOption(gpusOption())
    .addOption(memoryOption());

const borrowing = (command: Command): Command =>
  coordinating(command)
    .addOption(sshOption())
    .option("--slurm <n>", "keep up to this many workers in Slurm's jobs", wholeNumber(1, 1_000_000))
    .option(
      "--sbatch <options>",
      'for those jobs, as in "--partition=short --cpus-per-task=8"',
      (options, earlier = "") => `${earlier} ${options}`.trimStart(),
    );

const running = (command: Command): Command =>
  borrowing(command)
    .option("--reuse", "accept stored results although something that their solver uses has changed")
    .option("--json", "print the counts as JSON instead of the ranking");

program
  .command("init")
  .description("write a sweep file to start from")
  .argument("[file]", "where to write it", "sweep.yaml")
  .option("--python <script>", "tune the function in this Python file; if there is no such file, write one too")
  .action(lazily(() => import("./commands/init.ts")));

running(remotely(program.command("run")))
  .description("run the trials of a sweep that are not stored yet, then print the ranking")
  .argument("<file>", "the sweep file")
  .option("--dry-run", "count the trials, and run your solver on a few to estimate time and disk space; store nothing")
  .option(
    "--max-time <seconds>",
    "end the search in time to confirm and report by then; a later run carries on",
    seconds,
  )
  .option("--retry-failed", "also run the trials that failed before")
  .option("--fresh", "start over, keeping the earlier results in the history view")
  .option("--shard <i/n>", "run only share I of N, from 1, of a grid or random search; join the shares with merge")
  .option("--replace", "with --server: make a changed sweep the next revision of its name")
  .action(lazily(() => import("./commands/run.ts")));

running(remotely(program.command("confirm")))
  .description("rerun a sweep's present finalists on fresh seeds and on its held-out instances")
  .argument("<sweep>", "the sweep's name")
  .action(lazily(() => import("./commands/confirm.ts")));

running(remotely(program.command("extend")))
  .description("run more trials of a stored sweep, without its sweep file")
  .argument("<sweep>", "the sweep's name")
  .option("--trials <n>", "a search's new total", counting)
  .option("--spend <amount>", "the new total of a search that has spend", seconds)
  .option("--seeds <n>", "a grid's new number of seeds", counting)
  .option("--retry-failed", "also run the trials that failed before")
  .action(lazily(() => import("./commands/extend.ts")));

running(remotely(program.command("retry")))
  .description("run a stored sweep's failed and missing trials, without its sweep file")
  .argument("<sweep>", "the sweep's name")
  .action(lazily(() => import("./commands/retry.ts")));

borrowing(locally(program.command("ablate"), "run this on its host, with its --db and --redis"))
  .description("run the path from the default configuration to the winner, and say what each change gains")
  .argument("<sweep>", "NAME or NAME@REVISION")
  .option("--solver <name>", "the entry whose best configuration to ablate (default: the winner's)")
  .option(
    "--seeds <n>",
    "per configuration and instance (default: as many as confirming uses)",
    wholeNumber(1, 1_000_000),
  )
  .addOption(aggregateOption())
  .option("--retry-failed", "also run the trials that failed before")
  .option("--reuse", "go on although something that the solver uses has changed")
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/ablate.ts")));

locally(program.command("verify"), "fetch the sweep with export --format bundle --server URL, and verify that")
  .description("run stored trials again and compare, storing nothing; this runs the sweep's own code")
  .argument("<sweep>", "NAME or NAME@REVISION")
  .addOption(dbOption())
  .option("--sample <n>", "only this many trials, picked at random (default: all)", counting)
  .option("--seed <n>", "picks another sample (default: 1)", wholeNumber(0, 1_000_000_000))
  .addOption(coresOption(1))
  .addOption(gpusOption())
  .addOption(memoryOption())
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/verify.ts")));

program
  .command("worker")
  .description("run trials for every sweep on a Redis")
  .addOption(redisOption("the Redis to take work from").makeOptionMandatory())
  .addOption(dbOption("write straight to this database, for the runs that use it"))
  .addOption(coresOption(1))
  .addOption(gpusOption())
  .addOption(memoryOption())
  .option("--allow-code", "also run solvers that sweeps bring along, which can do whatever you can")
  .option("--idle-exit <seconds>", "leave after this long without work", seconds)
  .option("--max-time <seconds>", "leave by then, starting no trial that is unlikely to finish", seconds)
  .option("--health-file <path>", "touch this file twice a second while Redis answers")
  .action(lazily(() => import("./commands/worker.ts")));

// What `run --slurm` puts in its jobs.
program
  .command("slurm-job", { hidden: true })
  .argument("<invitation>")
  .action(lazily(() => import("./commands/slurm-job.ts")));

coordinating(program.command("serve"))
  .description("run sweeps as a service, with an HTTP API and a dashboard")
  .option("--host <address>", "where to listen; 0.0.0.0 is every interface", "127.0.0.1")
  .option("--port <n>", "0 picks a free one", wholeNumber(0, 65_535), 8080)
  .option("--allow-code", "also accept sweeps that bring solvers along, which can do whatever you can")
  .action(lazily(() => import("./commands/serve.ts")));

remotely(program.command("status"))
  .description("show progress, workers and failures")
  .argument("[sweep]", "NAME or NAME@REVISION; default: every sweep")
  .addOption(dbOption())
  .option("--watch", "keep showing it until nothing is running")
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/status.ts")));

remotely(program.command("logs"))
  .description("show what a trial has printed")
  .argument("<trial>", "its number, from the trial column of the results, or a running one's name, from status")
  .addOption(dbOption())
  .option("-f, --follow", "keep showing its output and steps until it ends")
  .option("--json", "print a line of JSON for each piece of output and each step")
  .action(lazily(() => import("./commands/logs.ts")));

reporting(remotely(program.command("report")))
  .description("say which configuration is best, by how much and how surely")
  .argument("<sweep>", "NAME or NAME@REVISION")
  .addOption(dbOption())
  .option("--pareto <x,y>", "draw the Pareto front of two metrics", names)
  .option("--reference <values>", "with several objectives: a value of each, which bounds the hypervolume", numbers)
  .option("--target <quality>", "the effort to come within a gap such as 1%, or to reach a value")
  .action(lazily(() => import("./commands/report.ts")));

namingColumns(reporting(program.command("compare")))
  .description("the same report for results made elsewhere")
  .argument("<file>", "CSV with a column per solver, with a row per run, or from `sweeplab export`")
  .action(lazily(() => import("./commands/compare.ts")));

remotely(program.command("query"))
  .description("run read-only SQL on the views results, summary, ranking, sweeps and history")
  .argument("<sql>", "one SELECT statement")
  .addOption(dbOption())
  .addOption(formatOption(["table", "csv", "json"]))
  .action(lazily(() => import("./commands/query.ts")));

remotely(program.command("export"))
  .description(
    "write a sweep as flat CSV or JSON, as a database of its own, or as a folder from which others can rerun it",
  )
  .argument("<sweep>", "NAME or NAME@REVISION")
  .addOption(dbOption())
  .addOption(formatOption(["csv", "json", "sqlite", "bundle"]))
  .option("--traces", "a row per point of each trial's convergence trace")
  .addOption(new Option("--steps", "a row per step that each trial reported").conflicts(["traces", "loads"]))
  .addOption(new Option("--loads", "a row per machine of each trial's schedule; runs trials again").conflicts("traces"))
  .addOption(outOption("the file or folder to write (default for CSV and JSON: standard output)"))
  .action(lazily(() => import("./commands/export.ts")));

remotely(program.command("artifacts"))
  .description("write the files that a sweep keeps, a folder for each of its best configurations")
  .argument("<sweep>", "NAME or NAME@REVISION")
  .addOption(dbOption())
  .addOption(outOption("the folder to write").makeOptionMandatory())
  .action(lazily(() => import("./commands/artifacts.ts")));

locally(program.command("merge"), "stop it, and run this on its host with its --db")
  .description("add databases to one: the shards of a sweep, or colleagues' results")
  .argument("<file...>", "the databases to add, which are not changed")
  .addOption(dbOption("the database to add them to, made if it is missing (default: sweeplab.db)"))
  .option("--allow-mixed", "join shards that differed in a variable or script that their solver names")
  .option("--json", "print the outcome as JSON")
  .action(lazily(() => import("./commands/merge.ts")));

remotely(program.command("rename"))
  .description("give a stored sweep another name")
  .argument("<sweep>", "its present name")
  .argument("<name>", "the new one")
  .addOption(dbOption())
  .action(lazily(() => import("./commands/rename.ts")));

remotely(program.command("remove"))
  .description("delete a sweep for good, sparing the trials that other sweeps use")
  .argument("<sweep>", "its name")
  .addOption(dbOption())
  .option("--yes", "do not ask first")
  .action(lazily(() => import("./commands/remove.ts")));

showingSchedule(solving(program.command("solve")))
  .description("schedule one instance file with one solver, storing nothing")
  .argument("<instance>", "a file in any instance format")
  .action(lazily(() => import("./commands/solve.ts")));

showingSchedule(remotely(program.command("replay")))
  .description("run a stored trial again, check its value, and show its schedule")
  .argument("<trial>", "its number, from the trial column of the results", counting)
  .addOption(dbOption())
  .action(lazily(() => import("./commands/replay.ts")));

program
  .command("solvers")
  .description("list the built-in solvers, or show one with its parameters")
  .argument("[name]", "a solver")
  .action(lazily(() => import("./commands/solvers.ts")));
