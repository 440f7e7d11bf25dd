import { expect, test } from "vitest";
import { SbatchOptions } from "./sbatch-options.ts";

const ENTRIES = [{ cores: 2, gpus: 0.5 }, { cores: 3 }];

test.each([
  ["", {}, ["--cpus-per-task=4", "--gpus-per-node=1"]],
  ["-vc8 --gres gpu:a100:2", {}, ["-vc8", "--gres", "gpu:a100:2"]],
  ["--cpus-per-gpu=2 -G 1", {}, ["--cpus-per-gpu=2", "-G", "1"]],
  ["--cpus-per-t 2 --gres=scratch:9", {}, ["--gpus-per-node=1", "--cpus-per-t", "2", "--gres=scratch:9"]],
  [`--comment "a 'b' $c; --wrap"`, { SBATCH_GPUS: "2" }, ["--cpus-per-task=4", "--comment", "a 'b' $c; --wrap"]],
  [
    ["-c", "1", "--comment=a b", "--wait-all-nodes=1"],
    { SBATCH_GRES: "gpu" },
    ["-c", "1", "--comment=a b", "--wait-all-nodes=1"],
  ],
])("%j asks for what the entries need, unless it says otherwise", (given, env, expected) => {
  expect(new SbatchOptions(given).argumentsFor(ENTRIES, env)).toEqual(["--nodes=1", "--export=ALL", ...expected]);
});

test.each([
  ["--array=1-5", "leave out --array"],
  ["-p a -a1-5", "leave out --array"],
  ["--arr 1-5", "leave out --array"],
  ["--wrap 'sleep 1'", "leave out --wrap"],
  ["-HW", "leave out --wait"],
  ["-J mine", "leave out --job-name"],
  ["-N 2", "a worker uses one node"],
  ["-M a,b", "one cluster"],
  ["--exclusive job.sh", '"job.sh" is not an option'],
  ["-c 1 : -c 2", '":" is not an option'],
  ["-p", "-p needs a value"],
  ["--time", "--time needs a value"],
  ["--comment 'open", "ends within quotes"],
  [7, "give text or a list of words"],
])("%j is refused", (given, message) => {
  expect(() => new SbatchOptions(given)).toThrow(message);
});
