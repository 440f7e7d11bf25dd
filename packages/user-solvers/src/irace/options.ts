// Every option of irace 3 and 4, by what becomes of it here.

export const HONOURED = [
  "boundDigits",
  "boundMax",
  "boundPar",
  "capping",
  "configurationsFile",
  "deterministic",
  "digits",
  "execDir",
  "forbiddenFile",
  "instances",
  "maxExperiments",
  "maxTime",
  "minExperiments",
  "parallel",
  "parameterFile",
  "seed",
  "targetCmdline",
  "targetRunner",
  "targetRunnerLauncher",
  "targetRunnerRetries",
  "targetRunnerTimeout",
  "testInstances",
  "testInstancesDir",
  "testInstancesFile",
  "testNbElites",
  "trainInstancesDir",
  "trainInstancesFile",
] as const;
export type Option = (typeof HONOURED)[number] | "elitist";

/** Passing over these would change what a result means, so a scenario that turns one on is refused. */
export const REFUSED: Readonly<Record<string, string>> = {
  aclib: "call the wrapper from a target runner",
  batchmode:
    "let the target runner run the solver itself, set parallel, and run with --slurm N, or start `sweeplab worker` in the cluster's jobs",
  forbiddenExps: "write them under [forbidden] in the parameter file",
  initConfigurations: "write them in a configurationsFile",
  parameters: "write them in a parameterFile",
  repairConfiguration: "rule out what needs repair under [forbidden]",
  targetEvaluator: "let the target runner print the cost",
  targetRunnerLauncherArgs: "write the arguments in targetCmdline",
};

const because = (reason: string, names: string): [string, string][] => names.split(" ").map((name) => [name, reason]);

/** These are named, with the reason, and passed over. */
export const NOT_HONOURED: ReadonlyMap<string, string> = new Map([
  ...because(
    "sweeplab's race makes these choices itself",
    "blockSize confidence eachTest elitist elitistLimit elitistNewInstances firstTest minNbSurvival mu nbConfigurations " +
      "nbExperimentsPerIteration nbIterations postselection sampleInstances softRestart softRestartThreshold " +
      "testIterationElites testType",
  ),
  ...because("sweeplab sets each cap itself", "boundAsTimeout boundType cappingAfterFirstTest cappingType"),
  ...because("sweeplab learns how long trials take as it goes", "budgetEstimation minMeasurableTime"),
  ...because("results are in the database, and running again resumes", "debugLevel logFile quiet recoveryFile"),
  ...because("other hosts join in through --redis", "loadBalancing mpi targetRunnerParallel"),
  ...because("it has a meaning only inside R", "scenarioFile targetRunnerData"),
]);
