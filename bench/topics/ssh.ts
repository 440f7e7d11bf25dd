import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { canStartSshHosts, SshHosts } from "../support/ssh-hosts.ts";
import { wallSeconds } from "../support/stopwatch.ts";

const REPEATS = 5;

/** One trial of the user's own solver, which has to travel too. */
const SWEEP = { problem: "custom", seeds: 1, solvers: [{ name: "one", module: "./one.mjs" }] };

export default async function measure(): Promise<Figure[]> {
  const figure = {
    name: "run --ssh with one trial on a prepared host, start to end",
    unit: "s",
    target: { atMost: 5 },
  };
  if (!canStartSshHosts()) return [{ ...figure, samples: [], detail: "needs root, sshd and iproute2" }];
  const cli = builtCli();
  const hosts = new SshHosts();
  const timeRun = (): Promise<number> =>
    inTemporaryFolder((cwd) => {
      writeFileSync(join(cwd, "sweep.yaml"), JSON.stringify(SWEEP));
      writeFileSync(join(cwd, "one.mjs"), "export default () => 1;");
      const { prefix, env } = hosts.client;
      const command = [...prefix, process.execPath, cli, "run", "sweep.yaml", "--ssh", "host1", "--cores", "0"];
      return wallSeconds(() => execa(command[0]!, command.slice(1), { cwd, env }));
    });
  try {
    await hosts.start(1);
    const unprepared = await timeRun();
    const samples: number[] = [];
    while (samples.length < REPEATS) samples.push(await timeRun());
    return [{ ...figure, samples, detail: `${rounded(unprepared)} s the first time, when sweeplab is copied there` }];
  } finally {
    await hosts.stop();
  }
}
