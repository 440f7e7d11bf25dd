import { buildSpace, type Params } from "@sweeplab/core";
import { median, square, sum } from "@sweeplab/stats";
import { expect, it } from "vitest";
import {
  createStrategy,
  type Evidence,
  type Proposal,
  restoreStrategy,
  type SearchPast,
  type SearchScope,
} from "../index.ts";

const ranges = Object.fromEntries([..."abcd"].map((name) => [name, { min: -2, max: 5, type: "real" as const }]));
const space = buildSpace({ params: ranges }, undefined, "sampled");
const bowl = (params: Params): number => sum(Object.values(params).map((value) => square(Number(value))));

const SCOPE = { space, instances: 1, seeds: undefined, deterministic: false };

interface Case extends Partial<SearchScope> {
  trials: number;
  seed?: number;
  slots?: number;
  past?: SearchPast;
  cost?: (proposal: Proposal) => number;
}

function search({ trials, seed = 1, slots = 1, past, cost = ({ params }) => bowl(params), ...changes }: Case) {
  const strategy = createStrategy({ strategy: "auto", trials, seed }, { ...SCOPE, ...changes }, past);
  const count = trials - (past?.adopted?.length ?? 0);
  const asked: Proposal[] = [];
  for (let told = 0; told < count; told++) {
    while (asked.length < Math.min(count, told + slots)) asked.push(strategy.ask()!);
    strategy.tell(told, { cost: cost(asked[told]!) });
  }
  return { asked, finalists: strategy.finalists(3) };
}

const typical = (options: Case): number =>
  median([1, 2, 3].map((seed) => bowl(search({ ...options, seed }).finalists[0]!)));

it.each([
  { trials: 35, slots: 1 },
  { trials: 55, slots: 8 },
])("comes close to an interior optimum in few trials: %o", (options) => {
  expect(typical(options)).toBeLessThan(0.1);
});

it("is not misled by a few enormous costs, and learns to stay out of where trials fail", () => {
  const cost = ({ params }: Proposal): number =>
    Number(params.a) > 3 ? Infinity : Number(params.b) > 3 ? 1e30 : bowl(params);
  expect(typical({ trials: 50, cost })).toBeLessThan(0.5);
  expect(search({ trials: 50, cost }).asked.filter((proposal) => cost(proposal) === Infinity).length).toBeLessThan(12);
});

it.each<[Case, boolean]>([
  [{ trials: 20 }, true],
  [{ trials: 100, instances: 2, deterministic: true }, true],
  [{ trials: 40, instances: 5, aggregate: "mean" }, true],
  [{ trials: 40, instances: 5 }, false],
  [{ trials: 40, space: buildSpace({ params: { a: [1, 2, 3, 4, 5, 6] } }, undefined, "sampled") }, false],
])("runs configurations in full only where that pays: case %#", (options, isInFull) => {
  const configurations = new Set(search(options).asked.map(({ params }) => params));
  expect(configurations.size * (options.instances ?? 1) === options.trials).toBe(isInFull);
});

const evidenceOf = (asked: Proposal[]): Evidence[] => asked.map((trial) => ({ ...trial, cost: bowl(trial.params) }));

it("goes on from adopted trials, and starts from hints", () => {
  const earlier = evidenceOf(search({ trials: 20, seed: 9 }).asked);
  expect(typical({ trials: 30, past: { adopted: earlier } })).toBeLessThan(typical({ trials: 10 }) / 10);
  const hints = earlier.map((trial) => ({ ...trial, block: "" }));
  expect(typical({ trials: 10, past: { hints } })).toBeLessThan(typical({ trials: 10 }) / 2);
});

it.each([
  { trials: 205, stored: 115, instances: 1 },
  { trials: 60, stored: 57, instances: 4 },
])("is restored exactly, a trial at a time: %o", ({ trials, stored, instances }) => {
  const settings = { strategy: "auto", trials, seed: 1 } as const;
  const scope = { ...SCOPE, instances };
  const whole = createStrategy(settings, scope);
  const asked = Array.from({ length: stored }, (_, id) => {
    const proposal = whole.ask()!;
    whole.tell(id, { cost: bowl(proposal.params) });
    return proposal;
  }).map((proposal, id, all) => ({
    ...proposal,
    heard: id === 0 ? [] : [[id - 1, { cost: bowl(all[id - 1]!.params) }] as const],
  }));
  const steps = restoreStrategy(settings, scope, { asked });
  for (const _ of asked) expect(steps.next().done).toBe(false);
  const restored = steps.next().value!;
  restored.tell(stored - 1, { cost: bowl(asked.at(-1)!.params) });
  expect([restored.ask(), restored.finalists(3)]).toEqual([whole.ask(), whole.finalists(3)]);
});
