import type { SearchScope, SearchSettings } from "./strategy.ts";

/** A block is one instance with one seed. Costs are only ever compared within a block. */
export interface Block {
  instance: number;
  seed: number;
}

/** How many blocks there are; `defaultSeeds` stands in when the sweep file gives no `seeds:`. */
export const blockCount = ({ instances, seeds, deterministic }: SearchScope, defaultSeeds: number): number =>
  instances * (deterministic ? 1 : (seeds ?? defaultSeeds));

/** The highest seed that a search may use. Without `seeds:`, a race takes as many as it needs, and `auto` may race. */
export const seedCount = ({ strategy }: SearchSettings, scope: SearchScope): number =>
  blockCount({ ...scope, instances: 1 }, strategy === "race" || strategy === "auto" ? Infinity : 1);

/** Every instance has its turn before any has another seed. */
export const blockAt = (index: number, instances: number): Block => ({
  instance: index % instances,
  seed: Math.floor(index / instances) + 1,
});

/** The inverse of `blockAt`. */
export const blockIndex = ({ instance, seed }: Block, instances: number): number => (seed - 1) * instances + instance;
