// Sets our searches beside the peers' recorded ones.
import { mean, meanInterval } from "@sweeplab/stats";
import { type Figure, rounded } from "../../figure.ts";
import { type Contest, SEEDS } from "./contest.ts";
import { bestBy, type Curve, RecordedRuns } from "./curves.ts";
import { OUR_STRATEGY } from "./searches.ts";
import { regret } from "./yahpo.ts";
import { SCENARIOS } from "./yahpo-model.ts";

export interface Comparison {
  name: string;
  unit: string;
  /** The tasks that count are those on which the first peer has the most seeds. */
  peers: RecordedRuns[];
  tasks: string[];
  ours(task: string, seed: number): number | Promise<number>;
  theirs(curve: Curve, task: string, seed: number): number;
  isHigherBetter?: boolean;
  /** False for a check that only shows both sides. */
  hasTarget?: boolean;
}

export const recordedPeers = ({ name, peers }: Contest): RecordedRuns[] =>
  Object.entries(peers).map(([peer, { settings }]) => new RecordedRuns(name, peer, settings));

/** `scores` has the mean over the tasks for each seed. */
function describe(name: string, scores: number[]): string {
  const { low, high } = meanInterval(scores)!;
  const shortage = scores.length < SEEDS.length ? `, only ${scores.length} seeds` : "";
  return `${name} ${rounded(mean(scores))} (${rounded(low)} to ${rounded(high)}${shortage})`;
}

/** Our mean score, with the best peer's as its target. A peer that lacks one of the tasks is named and left out. */
export async function compare(comparison: Comparison): Promise<Figure> {
  const { name, unit, peers, ours, theirs, isHigherBetter, hasTarget = true } = comparison;
  const seedCounts = comparison.tasks.map((task) => SEEDS.filter((seed) => peers[0]!.find(task, seed)).length);
  const tasks = comparison.tasks.filter((_, index) => seedCounts[index] === Math.max(...seedCounts));
  const sides = peers.map((peer) => {
    const seeds = SEEDS.filter((seed) => tasks.every((task) => peer.find(task, seed)));
    const scores = seeds.map((seed) => mean(tasks.map((task) => theirs(peer.find(task, seed)!.curve, task, seed))));
    return { peer, scores };
  });
  const ranked = sides
    .filter(({ scores }) => scores.length > 1)
    .sort((a, b) => (isHigherBetter ? -1 : 1) * (mean(a.scores) - mean(b.scores)));
  if (ranked.length === 0) return { name, samples: [], unit, detail: "no peer is recorded; run npm run peers" };

  const own: number[] = [];
  for (const seed of SEEDS) {
    const scores: number[] = [];
    for (const task of tasks) scores.push(await ours(task, seed));
    own.push(mean(scores));
  }
  const best = Number(mean(ranked[0]!.scores).toPrecision(4));
  const absent = sides.filter((side) => !ranked.includes(side)).map(({ peer }) => peer.peer);
  const details = [
    `means with 95% intervals: ${describe(OUR_STRATEGY, own)}`,
    ...ranked.map(({ peer, scores }) => describe(`${peer.peer} ${peer.version}`, scores)),
    ...(tasks.length < comparison.tasks.length ? [`only on ${tasks.join(", ")}`] : []),
    ...(absent.length > 0 ? [`not recorded: ${absent.join(", ")}`] : []),
  ];
  const target = isHigherBetter ? { atLeast: best } : { atMost: best };
  return { name, samples: [mean(own)], unit, target: hasTarget ? target : undefined, detail: details.join("; ") };
}

/** The same comparison within each of YAHPO's scenarios. */
export async function compareByScenario(comparison: Comparison): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const scenario of SCENARIOS) {
    const tasks = comparison.tasks.filter((task) => task.startsWith(scenario));
    figures.push(await compare({ ...comparison, name: `${comparison.name}, ${scenario}`, tasks }));
  }
  return figures;
}

/** Lets several comparisons share our searches. */
export function remembered(search: (task: string, seed: number) => Promise<Curve>): typeof search {
  const curves = new Map<string, Promise<Curve>>();
  return (task, seed) => {
    const key = `${task} ${seed}`;
    if (!curves.has(key)) curves.set(key, search(task, seed));
    return curves.get(key)!;
  };
}

/** A search that has no result yet is as good as a median random configuration. */
export function regretBy(curve: Curve, task: string, spent: number): number {
  const best = bestBy(curve, spent);
  return best === Infinity ? 1 : regret(task, best);
}

/** Makes a topic that is skipped without YAHPO's files. */
export const withYahpo = (measure: () => Promise<Figure[]>) => async (): Promise<Figure[]> =>
  process.env.SWEEPLAB_DATA
    ? measure()
    : [
        {
          name: "tuning on YAHPO Gym",
          samples: [],
          unit: "",
          detail: "needs SWEEPLAB_DATA to name the folder with yahpo/",
        },
      ];
