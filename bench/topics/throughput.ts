import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { jobPerTrialRate } from "../support/job-per-trial.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { nearEmptySweep, solverSeconds, sweeplab, withWorkers, writeSweep } from "../support/sweeps.ts";

const REPEATS = 3;
const TRIALS = 300_000;

/** Each runs sweep.json in a folder, and gives the seconds from the command's start to its end. */
const WAYS: Record<string, (folder: string, url: string) => Promise<number>> = {
  embedded: (folder) => timeRun(folder),
  "over Redis": (folder, url) => timeRun(folder, "--redis", url),
  "over Redis, relayed by a separate worker": (folder, url) =>
    withWorkers(folder, 1, ["--redis", url], () => timeRun(folder, "--redis", url, "--cores", 0)),
};

const timeRun = (folder: string, ...flags: (string | number)[]): Promise<number> =>
  wallSeconds(() => sweeplab(folder, "run", "sweep.json", "--json", ...flags));

async function nearEmpty(url: string): Promise<Figure[]> {
  const plain: number[] = [];
  const ours = new Map<string, number[]>(Object.keys(WAYS).map((way) => [way, []]));
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    plain.push(await inTemporaryFolder((folder) => jobPerTrialRate(folder, url)));
    for (const [way, rates] of ours) {
      await inTemporaryFolder(async (folder) => {
        writeSweep(folder, nearEmptySweep(TRIALS));
        rates.push(TRIALS / (await WAYS[way]!(folder, url)));
      });
    }
  }
  return [...ours].map(([way, rates]) => ({
    name: `near-empty trials ${way}, against one BullMQ job per trial`,
    samples: rates.map((rate, repeat) => rate / plain[repeat]!),
    unit: "×",
    target: { atLeast: 10 },
    detail: `${rounded(median(rates))} and ${rounded(median(plain))} trials per second`,
  }));
}

async function busyShare(way: string, url: string): Promise<Figure> {
  const samples: number[] = [];
  const steady: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await inTemporaryFolder(async (folder) => {
      const instances = [{ generate: "cloud", tasks: 100, mips: [1000, 2000, 3000], length: { min: 1000, max: 4000 } }];
      writeSweep(folder, {
        seeds: 5000,
        budget: { seconds: 0.005, restart: true },
        instances,
        solvers: [{ solver: "random" }],
      });
      const wall = await WAYS[way]!(folder, url);
      const { inside, span } = await solverSeconds(folder);
      steady.push((100 * inside) / (2 * span));
      samples.push((100 * inside) / (2 * wall));
    });
  }
  const detail = `${rounded(median(steady))}% from the first result to the last, which leaves out start-up`;
  return { name: `two cores inside solvers of 5 ms, ${way}`, samples, unit: "%", target: { atLeast: 90 }, detail };
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  const redis = await RedisServer.start();
  try {
    return [
      ...(await nearEmpty(redis.url)),
      await busyShare("embedded", redis.url),
      await busyShare("over Redis", redis.url),
    ];
  } finally {
    await redis.stop();
  }
}
