import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import {
  coresOption,
  dbOption,
  formatOption,
  gpusOption,
  memoryOption,
  outOption,
  redisOption,
  refusingServer,
  seconds,
  sshOption,
  wholeNumber,
  withServerOption,
} from "./options.ts";
import { aggregateOption, names, numbers, withColumnOptions, withReportOptions } from "./report-options.ts";
import { positiveInteger, withScheduleOptions, withSolveOptions } from "./schedule-options.ts";

/** A command's code loads only when it is called, which keeps --help and every other command quick to start. */
function lazily<Args extends unknown[]>(
  load: () => Promise<{ default: (...args: Args) => Promise<void> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load()).default(...args);
}

/** Adjusts one of commander's own error messages. */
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

const withHostOptions = (command: Command): Command =>
  command
    .addOption(dbOption())
    .addOption(redisOption("share the trials with the workers that are connected to this Redis"))
    .addOption(coresOption(0, "; with 0, only other workers run trials"))
    .addOption(gpusOption())
    .addOption(memoryOption());

const withBorrowingOptions = (command: Command): Command =>
  withHostOptions(command)
    .addOption(sshOption())
    .option("--slurm <n>", "start up to this many workers as Slurm jobs", wholeNumber(1, 1_000_000))
    .option(
      "--sbatch <options>",
      'sbatch options for those jobs, as in "--partition=short --cpus-per-task=8"',
      (options, earlier = "") => `${earlier} ${options}`.trimStart(),
    );

const withRunOptions = (command: Command): Command =>
  withBorrowingOptions(command)
    .option("--reuse", "keep using stored results even if something that the solver depends on has changed")
    .option("--json", "print the counts as JSON instead of the ranking");

program
  .command("init")
  .description("write a sweep file to start from")
  .argument("[file]", "where to write it", "sweep.yaml")
  .option("--python <script>", "tune the function in this Python file; if there is no such file, write one too")
  .action(lazily(() => import("./commands/init.ts")));

withRunOptions(withServerOption(program.command("run")))
  .description("run the trials of a sweep that are not stored yet, then print the ranking")
  .argument("<file>", "a sweep file, or an irace scenario")
  .option("--dry-run", "count the trials, and run your solver on a few to estimate time and disk space; store nothing")
  .option(
    "--max-time <seconds>",
    "finish within this time, confirming the best so far; run again to continue the search",
    seconds,
  )
  .option("--retry-failed", "also run the trials that failed before")
  .option("--fresh", "start over, keeping the earlier results in the history view")
  .option("--shard <i/n>", "run part I of N (from 1) of a grid or random search; join the parts with merge")
  .option("--replace", "with --server: store a changed sweep as a new revision of the sweep with that name")
  .action(lazily(() => import("./commands/run.ts")));

withRunOptions(withServerOption(program.command("confirm")))
  .description("rerun a sweep's best configurations so far on new seeds and on its test instances")
  .argument("<sweep>", "the sweep's name")
  .action(lazily(() => import("./commands/confirm.ts")));

withRunOptions(withServerOption(program.command("extend")))
  .description("run more trials of a stored sweep, without its sweep file")
  .argument("<sweep>", "the sweep's name")
  .option("--trials <n>", "the new total number of trials, for a search", positiveInteger)
  .option("--spend <amount>", "the new total run time, for a search with spend:", seconds)
  .option("--seeds <n>", "the new number of seeds, for a grid", positiveInteger)
  .option("--retry-failed", "also run the trials that failed before")
  .action(lazily(() => import("./commands/extend.ts")));

withRunOptions(withServerOption(program.command("retry")))
  .description("run a stored sweep's failed and missing trials, without its sweep file")
  .argument("<sweep>", "the sweep's name")
  .action(lazily(() => import("./commands/retry.ts")));

withBorrowingOptions(refusingServer(program.command("ablate"), "run this on its host, with its --db and --redis"))
  .description("go from the default configuration to the best one a parameter at a time, and measure each change")
  .argument("<sweep>", "the sweep's name, or NAME@REVISION")
  .option("--solver <name>", "use this solver's best configuration (default: the best of all)")
  .option(
    "--seeds <n>",
    "seeds per configuration and instance (default: as many as confirming uses)",
    wholeNumber(1, 1_000_000),
  )
  .addOption(aggregateOption())
  .option("--retry-failed", "also run the trials that failed before")
  .option("--reuse", "go on even if something that the solver depends on has changed")
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/ablate.ts")));

refusingServer(program.command("verify"), "fetch the sweep with export --format bundle --server URL, and verify that")
  .description("run stored trials again and compare, storing nothing; this runs the sweep's own code")
  .argument("<sweep>", "the sweep's name, or NAME@REVISION")
  .addOption(dbOption())
  .option("--sample <n>", "only this many trials, picked at random (default: all)", positiveInteger)
  .option("--seed <n>", "the random seed that picks the sample (default: 1)", wholeNumber(0, 1_000_000_000))
  .addOption(coresOption(1))
  .addOption(gpusOption())
  .addOption(memoryOption())
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/verify.ts")));

program
  .command("worker")
  .description("run trials for every sweep on a Redis")
  .addOption(redisOption("the Redis to take work from").makeOptionMandatory())
  .addOption(dbOption("store results directly in this database, for runs that use it"))
  .addOption(coresOption(1))
  .addOption(gpusOption())
  .addOption(memoryOption())
  .option("--allow-code", "also run users' own solvers; their code runs with your permissions")
  .option("--idle-exit <seconds>", "exit after this long without work", seconds)
  .option(
    "--max-time <seconds>",
    "exit within this time, and start no trial that is unlikely to finish by then",
    seconds,
  )
  .option("--health-file <path>", "touch this file twice a second while connected to Redis, for health checks")
  .action(lazily(() => import("./commands/worker.ts")));

// What `run --slurm` puts in its jobs.
program
  .command("slurm-job", { hidden: true })
  .argument("<invitation>")
  .action(lazily(() => import("./commands/slurm-job.ts")));

withHostOptions(program.command("serve"))
  .description("run sweeps as a service, with an HTTP API and a dashboard")
  .option("--host <address>", "where to listen; 0.0.0.0 is every interface", "127.0.0.1")
  .option("--port <n>", "the port to listen on; 0 picks a free one", wholeNumber(0, 65_535), 8080)
  .option("--allow-code", "also accept sweeps with users' own solvers; their code runs with your permissions")
  .action(lazily(() => import("./commands/serve.ts")));

withServerOption(program.command("status"))
  .description("show progress, workers and failures")
  .argument("[sweep]", "the sweep's name, or NAME@REVISION (default: every sweep)")
  .addOption(dbOption())
  .option("--watch", "keep showing it until nothing is running")
  .option("--json", "print it as JSON")
  .action(lazily(() => import("./commands/status.ts")));

withServerOption(program.command("logs"))
  .description("show what a trial has printed")
  .argument("<trial>", "its number in the trial column of the results, or the name that status shows while it runs")
  .addOption(dbOption())
  .option("-f, --follow", "keep showing its output and steps until it ends")
  .option("--json", "print a line of JSON for each piece of output and each step")
  .action(lazily(() => import("./commands/logs.ts")));

withReportOptions(withServerOption(program.command("report")))
  .description("say which configuration is best, by how much and how surely")
  .argument("<sweep>", "the sweep's name, or NAME@REVISION")
  .addOption(dbOption())
  .option("--pareto <x,y>", "draw the Pareto front of two metrics", names)
  .option(
    "--reference <values>",
    "with several objectives: the hypervolume's reference point, such as 0.5,100",
    numbers,
  )
  .option("--target <quality>", "report the effort needed to reach this value, or a gap such as 1%")
  .action(lazily(() => import("./commands/report.ts")));

withColumnOptions(withReportOptions(program.command("compare")))
  .description("report on results in a CSV file, such as those of another tool")
  .argument("<file>", "CSV with a column per solver, with a row per run, or from `sweeplab export`")
  .action(lazily(() => import("./commands/compare.ts")));

withServerOption(program.command("query"))
  .description("run read-only SQL on the database's views, such as results, summary and ranking")
  .argument("<sql>", "one SELECT statement")
  .addOption(dbOption())
  .addOption(formatOption(["table", "csv", "json"]))
  .action(lazily(() => import("./commands/query.ts")));

withServerOption(program.command("export"))
  .description(
    "write a sweep as flat CSV or JSON, as a database of its own, or as a folder from which others can rerun it",
  )
  .argument("<sweep>", "the sweep's name, or NAME@REVISION")
  .addOption(dbOption())
  .addOption(formatOption(["csv", "json", "sqlite", "bundle"]))
  .option("--traces", "a row per point of each trial's convergence trace")
  .addOption(new Option("--steps", "a row per step that each trial reported").conflicts(["traces", "loads"]))
  .addOption(new Option("--loads", "a row per machine of each trial's schedule; runs trials again").conflicts("traces"))
  .addOption(outOption("the file or folder to write (default for CSV and JSON: standard output)"))
  .action(lazily(() => import("./commands/export.ts")));

withServerOption(program.command("artifacts"))
  .description("write the files saved under keep:, in one folder for each of the best configurations")
  .argument("<sweep>", "the sweep's name, or NAME@REVISION")
  .addOption(dbOption())
  .addOption(outOption("the folder to write").makeOptionMandatory())
  .action(lazily(() => import("./commands/artifacts.ts")));

refusingServer(program.command("merge"), "stop it, and run this on its host with its --db")
  .description("combine databases, such as the shards of a sweep or colleagues' results")
  .argument("<file...>", "the databases to add, which are not changed")
  .addOption(dbOption("the database to add them to, made if it is missing (default: sweeplab.db)"))
  .option("--allow-mixed", "join shards even if they ran with different environment variables or scripts")
  .option("--json", "print the outcome as JSON")
  .action(lazily(() => import("./commands/merge.ts")));

withServerOption(program.command("rename"))
  .description("give a stored sweep another name")
  .argument("<sweep>", "its current name")
  .argument("<name>", "its new name")
  .addOption(dbOption())
  .action(lazily(() => import("./commands/rename.ts")));

withServerOption(program.command("remove"))
  .description("delete a sweep permanently, keeping the trials that other sweeps use")
  .argument("<sweep>", "its name")
  .addOption(dbOption())
  .option("--yes", "do not ask first")
  .action(lazily(() => import("./commands/remove.ts")));

withScheduleOptions(withSolveOptions(program.command("solve")))
  .description("schedule one instance file with one solver, storing nothing")
  .argument("<instance>", "a file in any instance format")
  .action(lazily(() => import("./commands/solve.ts")));

withScheduleOptions(withServerOption(program.command("replay")))
  .description("run a stored trial again, check its value, and show its schedule")
  .argument("<trial>", "its number, from the trial column of the results", positiveInteger)
  .addOption(dbOption())
  .action(lazily(() => import("./commands/replay.ts")));

program
  .command("solvers")
  .description("list the built-in solvers, or show one with its parameters")
  .argument("[name]", "a solver")
  .action(lazily(() => import("./commands/solvers.ts")));
