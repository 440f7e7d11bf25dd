import { AGGREGATES, type Aggregate, Random } from "@sweeplab/core";
import { analyse, type Comparison, type Instance, type Results, type Series } from "@sweeplab/reporter";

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
  aggregate?: Aggregate;
  /** In place of the mild log-normal noise. Each has a mean of 1, which is then a deterministic solver's result. */
  noise?: keyof typeof NOISES;
  /** Whether all instances are of one size. */
  alike?: boolean;
  /** Splits the instances into this many groups, each with its own verdict. */
  groups?: number;
  control?: string;
  /** Reruns each solver's best three on ten fresh seeds, and on this many held-out instances. */
  confirm?: { heldOut: number };
}

const NOISES = {
  /** Log-normal with σ = 1, whose skewness is 6. */
  skewed: (random: Random) => Math.exp(random.normal() - 0.5),
  /** Pareto with index 1.5, which has no variance. */
  "heavy-tailed": (random: Random) => Math.exp(-Math.log(1 - random.float()) / 1.5) / 3,
};

const DESIGNS: Scenario[] = [
  { name: "10 instances that suit them differently", solvers: 2, instances: 10, seeds: 5, affinity: 1 },
  { name: "skewed, 20 instances", solvers: 2, instances: 20, seeds: 1, noise: "skewed", alike: true },
  { name: "heavy-tailed, 4 solvers, 30 instances", solvers: 4, instances: 30, seeds: 2, noise: "heavy-tailed" },
  { name: "1 instance, 5 seeds", solvers: 2, instances: 1, seeds: 5 },
  { name: "3 instances, 3 seeds, many ties", solvers: 2, instances: 3, seeds: 3, ties: true, alike: true },
  { name: "heavy-tailed, 1 instance", solvers: 2, instances: 1, seeds: 30, noise: "heavy-tailed" },
  { name: "skewed, per group of 8 instances", solvers: 2, instances: 32, seeds: 2, noise: "skewed", groups: 4 },
  {
    name: "per group of 8 instances, confirmed",
    solvers: 1,
    configurations: 20,
    instances: 16,
    seeds: 2,
    groups: 2,
    confirm: { heldOut: 0 },
  },
  { name: "4 solvers against a control", solvers: 5, instances: 12, seeds: 2, alike: true, control: "s4" },
];

/** Equal in mean alone: a steady solver against one that is usually better and sometimes far worse. */
const EQUAL_MEANS: Scenario[] = [
  { name: "steady against skewed, 30 instances", solvers: 2, instances: 30, seeds: 1, alike: true },
  { name: "steady against skewed, 1 instance, 30 seeds", solvers: 2, instances: 1, seeds: 30 },
].map((scenario) => ({ ...scenario, noise: "skewed", deterministic: true }));

const under = (aggregate: Aggregate | undefined, scenarios: Scenario[]): Scenario[] =>
  scenarios.map((one) => ({ ...one, name: `${aggregate ?? "default"}: ${one.name}`, ...(aggregate && { aggregate }) }));

const underEach = (scenarios: Scenario[]): Scenario[] =>
  [undefined, ...AGGREGATES].flatMap((aggregate) => under(aggregate, scenarios));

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
  ...underEach(DESIGNS),
  ...under("mean", EQUAL_MEANS),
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
  ...underEach([
    { name: "2 solvers, 20 instances", solvers: 2, instances: 20, seeds: 5, affinity: 0.5, advantage: 1.5 },
    { name: "per group of 2 instances", solvers: 2, instances: 4, seeds: 20, advantage: 1, groups: 2 },
  ]),
];

const NOISE = 0.2;

/** Runs one sweep through the reporter's own ranking and tests, and returns each verdict's winners of resolved pairs. */
function simulatedWinners(scenario: Scenario, sweep: number): string[][] {
  const { aggregate, control, groups, noise } = scenario;
  const { solvers, configurations = 1, affinity = 0, advantage = 0, failureRate = 0, confirm } = scenario;
  const random = Random.of(scenario, sweep);
  const instances = Array.from(
    { length: scenario.instances + (confirm?.heldOut ?? 0) },
    (_, index): Instance => ({
      name: `i${index}`,
      group: groups ? `g${index % groups}` : null,
      size: {},
      heldOut: index >= scenario.instances,
      lowerBound: scenario.alike ? 1 : Math.exp(random.between(0, Math.log(100))),
    }),
  );
  const count = solvers * configurations - (scenario.untuned ? configurations - 1 : 0);
  const suits = Array.from({ length: count }, () => instances.map(() => affinity * random.normal()));

  const run = (id: number, count: number, seeds: number): Series => {
    const solver = `s${Math.floor(id / configurations)}`;
    const deterministic = scenario.deterministic === true && solver === `s${solvers - 1}`;
    const trial = (instance: number): number => {
      const draw =
        suits[id]![instance]! - (solver === "s0" ? advantage : 0) + (deterministic || noise ? 0 : random.normal());
      const cost = 10 * instances[instance]!.lowerBound! * Math.exp(NOISE * (scenario.ties ? Math.round(draw) : draw));
      return random.float() < failureRate ? Infinity : noise && !deterministic ? cost * NOISES[noise](random) : cost;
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
    metric: { name: "makespan", direction: "minimize", bounded: !noise, aggregate },
    instances,
    search: suits.map((_, id) => run(id, scenario.instances, scenario.seeds)),
    confirm: [],
    sampled: false,
    unfinished: false,
    caveats: [],
  };
  const standing = () => analyse(results, { control }).budgets[0]!.standing;
  if (confirm) {
    const ranked = standing().search.map(({ series }) => series.configuration);
    const finalists = Array.from({ length: solvers }, (_, index) =>
      ranked.filter(({ solver }) => solver === `s${index}`).slice(0, 3),
    );
    results.confirm = finalists
      .flat()
      .map((configuration) => ({ ...run(configuration.id, instances.length, 10), configuration }));
  }
  const verdicts = groups ? analyse(results, { by: ["group"] }).groups.map((group) => group.standing) : [standing()];
  return verdicts.map(({ comparison }) => winnersIn(comparison));
}

const winnersIn = ({ pairs }: Comparison): string[] => pairs.flatMap(({ better }) => better?.split(" ")[0] ?? []);

/** For each verdict of `sweeps`, whether any pair was resolved, in favour of `solver` if one is given. */
export function verdictsOf(scenario: Scenario, sweeps: number, solver?: string): boolean[] {
  const found = Array.from({ length: sweeps }, (_, sweep) => simulatedWinners(scenario, sweep)).flat();
  return found.map((winners) => winners.some((winner) => solver === undefined || winner === solver));
}

export const shareWon = (verdicts: boolean[]): number => verdicts.filter(Boolean).length / verdicts.length;

export const winnerRate = (scenario: Scenario, sweeps: number, solver?: string): number =>
  shareWon(verdictsOf(scenario, sweeps, solver));

/** 5% plus the sampling error that a correct test exceeds once in a hundred times. */
export const allowedRate = (verdicts: number): number => 0.05 + 2.33 * Math.sqrt((0.05 * 0.95) / verdicts);
