import { buildSpace, hashData, type Params, Random, type Space } from "@sweeplab/core";
import { median, square } from "@sweeplab/stats";
import { describe, expect, it } from "vitest";
import {
  type AskedTrial,
  createStrategy,
  type Evidence,
  type Observation,
  type Proposal,
  type SearchPast,
} from "./index.ts";

const spaceUpTo = (max: number): Space =>
  buildSpace({ params: { mode: ["a", "b"], x: { min: -5, max }, y: { min: -5, max: 5 } } }, undefined, "sampled");
const loss = ({ mode, x, y }: Params): number => Number(mode === "a") + square(Number(x) - 3) + square(Number(y) - 2);
const trialOf = ({ params, instance, seed }: Omit<Proposal, "id">): string => hashData([params, instance, seed]);

interface Case extends SearchPast {
  trials?: number;
  seed?: number;
  space?: Space;
  instances?: number;
}

describe.each(["random", "tpe", "race"] as const)("%s", (strategy) => {
  /** Keeps eight proposals untold, and tells them in a random order that a resumed search repeats. */
  function search({ trials = 200, seed = 1, space = spaceUpTo(5), instances = 2, ...past }: Case) {
    const searcher = createStrategy(
      { strategy, trials, seed },
      { space, instances, seeds: 1, deterministic: false },
      past,
    );
    const asked: AskedTrial[] = [...(past.asked ?? [])];
    const told = new Set(asked.flatMap(({ heard }) => heard.map(([id]) => id)));
    const untold = [...asked.keys()].filter((id) => !told.has(id));
    const results: Evidence[] = [...(past.adopted ?? [])];
    let heard: [number, Observation][] = [];
    for (;;) {
      const proposal = untold.length < 8 ? searcher.ask() : undefined;
      if (proposal) {
        untold.push(proposal.id);
        asked.push({ ...proposal, heard });
        heard = [];
        continue;
      }
      if (untold.length === 0) return { asked, results, finalists: searcher.finalists(3) };
      const id = untold.splice(Random.of(untold).below(untold.length), 1)[0]!;
      const cost = loss(asked[id]!.params);
      searcher.tell(id, { cost });
      heard.push([id, { cost }]);
      results.push({ ...asked[id]!, cost });
    }
  }

  it("proposes exactly the difference when trials are raised, and nothing twice", () => {
    const { asked, results } = search({ trials: 220, adopted: search({}).results });
    expect(asked).toHaveLength(20);
    expect(new Set(results.map(trialOf)).size).toBe(220);
  });

  it("names finalists from adopted trials alone", () => {
    const first = search({});
    const { asked, finalists } = search({ trials: 150, adopted: first.results });
    expect(asked).toEqual([]);
    expect(loss(finalists[0]!)).toBeLessThan(loss(first.finalists[0]!) + 0.1);
  });

  it.each([200, 201])("names only well-tested finalists when %i trials leave no room to test new ones", (trials) => {
    for (const seed of [1, 2, 3]) {
      const first = search({ seed, instances: 10 });
      const { results, finalists } = search({ seed, instances: 10, trials, adopted: first.results });
      const resultsOf = (params: Params) => results.filter((one) => hashData(one.params) === hashData(params)).length;
      expect(Math.min(...finalists.map(resultsOf))).toBeGreaterThanOrEqual(Math.min(...first.finalists.map(resultsOf)));
    }
  });

  it("explores a widened range", () => {
    const { finalists } = search({ trials: 300, adopted: search({ space: spaceUpTo(-2) }).results });
    expect(finalists[0]!.x).toBeGreaterThan(1);
  });

  it("runs new starts first, in order, and adopted ones not again", () => {
    const starts = [1, 2, 3].map((x) => ({ mode: "a", x, y: -4 }));
    const first = search({ space: { ...spaceUpTo(5), starts: starts.slice(0, 2) } });
    const order = [...new Set(first.asked.map(({ params }) => params))];
    expect(order.slice(0, 3)).toEqual([starts[0], starts[1], { mode: "a", x: 0, y: 0 }]);
    const second = search({ space: { ...spaceUpTo(5), starts }, trials: 220, adopted: first.results });
    expect(second.asked[0]!.params).toEqual(starts[2]);
  });

  it("resumes exactly, before and after a change of planner", () => {
    const options = {
      trials: strategy === "race" ? 4150 : 4100,
      instances: 1,
      adopted: search({ trials: 20 }).results,
    };
    const whole = search(options);
    const resumed = search({ ...options, asked: structuredClone(whole.asked.slice(0, 2500)) });
    expect([resumed.asked, resumed.finalists]).toEqual([whole.asked, whole.finalists]);
    const short = search({});
    expect(search({ asked: short.asked.slice(0, 190) }).asked).toEqual(short.asked);
    expect(() => search({ seed: 2, asked: short.asked })).toThrow(/differs from the stored one/);
  }, 120_000);

  it.skipIf(strategy === "race")("completes partly run configurations, the most promising first", () => {
    const first = search({});
    const { asked } = search({ trials: 220, instances: 3, adopted: first.results });
    expect(asked.map(({ instance }) => instance)).toEqual(Array(20).fill(2));
    expect(asked[0]!.params).toEqual(first.finalists[0]);
  });

  it.skipIf(strategy === "random")("gains from good hints of another space, and survives misleading ones", () => {
    const { results } = search({});
    const hinted = (sign: number) =>
      results.map(({ params, instance, cost }) => ({
        params: { ...params, z: 1 },
        block: `${instance}`,
        cost: sign * cost,
      }));
    const best = (options: Case): number =>
      median([2, 3, 4].map((seed) => loss(search({ seed, ...options }).finalists[0]!)));
    expect(best({ trials: 30, hints: hinted(1) })).toBeLessThan(best({ trials: 30 }) / 2);
    expect(best({ hints: hinted(-1) })).toBeLessThan(0.3);
  });
});
