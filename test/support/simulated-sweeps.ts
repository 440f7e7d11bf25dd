import { Random } from "@sweeplab/core";
import { analyse, type Instance, type Results, type Series } from "@sweeplab/reporter";

/** A sweep whose truth is known. Results are log-normal, so skewed, and instances differ a hundredfold in size. */
export interface Scenario {
  name: string;
  solvers: number;
  /** Per solver. */
  configurations?: number;
  /** Whether the last solver has only one. */
  untuned?: boolean;
  instances: number;
  seeds: number;
  /** The spread of how well a configuration suits an instance, in units of the seeds' noise. */
  affinity?: number;
  /** How much better the first solver is, in the same units. */
  advantage?: number;
  /** Whether the last solver is deterministic, with the others' median as its result. */
  deterministic?: boolean;
  /** Whether results are rounded so coarsely that many tie. */
  ties?: boolean;
  failureRate?: number;
  /** Reruns each solver's best three on ten fresh seeds, and on this many held-out instances. */
  confirm?: { heldOut: number };
}

export const EQUAL_SOLVERS: Scenario[] = [
  { name: "2 solvers, 10 instances that suit them differently", solvers: 2, instances: 10, seeds: 30, affinity: 1 },
  { name: "5 solvers, 20 instances, many ties", solvers: 5, instances: 20, seeds: 3, ties: true },
  { name: "3 solvers, 15 instances, 10% failures", solvers: 3, instances: 15, seeds: 3, failureRate: 0.1 },
  { name: "2 solvers, 1 instance", solvers: 2, instances: 1, seeds: 10 },
  { name: "2 solvers, 1 instance, one deterministic", solvers: 2, instances: 1, seeds: 30, deterministic: true },
  { name: "2 solvers, 3 instances", solvers: 2, instances: 3, seeds: 8 },
  { name: "best of 1,000, unconfirmed", solvers: 2, configurations: 500, instances: 10, seeds: 1 },
  {
    name: "best of 12 against 1, 20 instances",
    solvers: 2,
    configurations: 12,
    untuned: true,
    instances: 20,
    seeds: 1,
  },
  { name: "best of 12 against 1, 6 instances", solvers: 2, configurations: 12, untuned: true, instances: 6, seeds: 4 },
  {
    name: "best of 1,000, confirmed on fresh seeds",
    solvers: 1,
    configurations: 1000,
    instances: 10,
    seeds: 1,
    confirm: { heldOut: 0 },
  },
  {
    name: "best of 1,000, confirmed on held-out instances",
    solvers: 2,
    configurations: 500,
    instances: 5,
    seeds: 1,
    affinity: 1,
    confirm: { heldOut: 15 },
  },
];

export const REAL_DIFFERENCES: Scenario[] = [
  { name: "3 solvers, 20 instances", solvers: 3, instances: 20, seeds: 5, affinity: 0.5, advantage: 1 },
  { name: "2 solvers, 1 instance", solvers: 2, instances: 1, seeds: 30, advantage: 1 },
  { name: "best of 150, unconfirmed", solvers: 2, configurations: 75, instances: 10, seeds: 4, advantage: 2.5 },
  {
    name: "best of 1,000, confirmed on held-out instances",
    solvers: 2,
    configurations: 500,
    instances: 5,
    seeds: 1,
    affinity: 0.5,
    advantage: 1.5,
    confirm: { heldOut: 20 },
  },
];

const NOISE = 0.2;

/** Runs one sweep through the reporter's own ranking and tests, and returns the winner of every resolved pair. */
function simulatedWinners(scenario: Scenario, sweep: number): string[] {
  const { solvers, configurations = 1, affinity = 0, advantage = 0, failureRate = 0, confirm } = scenario;
  const random = Random.of(scenario, sweep);
  const instances = Array.from(
    { length: scenario.instances + (confirm?.heldOut ?? 0) },
    (_, index): Instance => ({
      name: `i${index}`,
      group: null,
      size: {},
      heldOut: index >= scenario.instances,
      lowerBound: Math.exp(random.between(0, Math.log(100))),
    }),
  );
  const count = solvers * configurations - (scenario.untuned ? configurations - 1 : 0);
  const suits = Array.from({ length: count }, () => instances.map(() => affinity * random.normal()));

  const run = (id: number, count: number, seeds: number): Series => {
    const solver = `s${Math.floor(id / configurations)}`;
    const deterministic = scenario.deterministic === true && solver === `s${solvers - 1}`;
    const trial = (instance: number): number => {
      const draw = suits[id]![instance]! - (solver === "s0" ? advantage : 0) + (deterministic ? 0 : random.normal());
      const cost = 10 * instances[instance]!.lowerBound! * Math.exp(NOISE * (scenario.ties ? Math.round(draw) : draw));
      return random.float() < failureRate ? Infinity : cost;
    };
    const cells = instances
      .slice(0, count)
      .map(
        (instance, index) => [instance, Array.from({ length: deterministic ? 1 : seeds }, () => trial(index))] as const,
      );
    const configuration = { id, solver, name: `${solver} #${id}`, params: { id }, budget: {}, deterministic };
    return { configuration, costs: new Map(cells), evaluations: null, seconds: null };
  };
  const results: Results = {
    name: scenario.name,
    metric: { name: "makespan", direction: "minimize", bounded: true },
    instances,
    search: suits.map((_, id) => run(id, scenario.instances, scenario.seeds)),
    confirm: [],
    sampled: false,
    unfinished: false,
    caveats: [],
  };
  const standing = () => analyse(results).budgets[0]!.standing;
  if (confirm) {
    const ranked = standing().search.map(({ series }) => series.configuration);
    const finalists = Array.from({ length: solvers }, (_, index) =>
      ranked.filter(({ solver }) => solver === `s${index}`).slice(0, 3),
    );
    results.confirm = finalists.flat().map(({ id }) => run(id, instances.length, 10));
  }
  return standing().comparison.pairs.flatMap(({ better }) => better?.split(" ")[0] ?? []);
}

/** The share of `sweeps` in which any pair was resolved, in favour of `solver` if one is given. */
export function winnerRate(scenario: Scenario, sweeps: number, solver?: string): number {
  const found = Array.from({ length: sweeps }, (_, sweep) => simulatedWinners(scenario, sweep));
  return found.filter((winners) => winners.some((winner) => solver === undefined || winner === solver)).length / sweeps;
}

/** 5% plus the sampling error that a correct test exceeds once in a hundred times. */
export const allowedRate = (sweeps: number): number => 0.05 + 2.33 * Math.sqrt((0.05 * 0.95) / sweeps);
