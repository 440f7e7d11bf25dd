import { type Params, Random, type Space } from "@sweeplab/core";

/** A tuning task. Every tuner gets its costs from this one implementation. */
export interface Scenario {
  name: string;
  space: Space;
  /** Training instances are numbered from 0; held-out ones follow them. */
  instances: number;
  deterministic: boolean;
  cost(params: Params, instance: number, seed: number): number | Promise<number>;
  /** The mean cost on instances and seeds that no tuner saw. */
  heldOutCost(params: Params): number | Promise<number>;
}

/** Gives each tuner seed its own solver seeds, so that repeats share no lucky draws. */
export const solverSeed = (run: number, seed: number): number => (Math.imul(run, 1_000_003) + seed) >>> 1;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** A trial's noise is fixed by the trial, and unrelated between configurations, as a real solver's is. */
export const noiseOf = (params: Params, instance: number, seed: number): Random => Random.of(params, instance, seed);
