import { clamp, type Random } from "@sweeplab/core";
import type { History } from "../history.ts";
import { MAX_RATED } from "./standings.ts";

/**
 * A newcomer runs on one block for every `MAX_RATED` trials of the search, so that the surrogate has room for all
 * configurations. Beyond this many blocks, their number grows only with the square root of the trials.
 */
const MAX_LINEAR_BLOCKS = 4;

/** The blocks that a race's rounds run on. Instances take turns in a random order, each once before any new seed. */
export class BlockOrder {
  /** On how many blocks a newcomer starts. A long search affords more, and the surrogate then covers more of it. */
  readonly newcomerBlocks: number;
  /** Rounds before the final cycle through this many blocks, so that each block has enough trials to rank. */
  private readonly usualCount: number;
  private readonly blocks: number;
  private readonly instanceOrder: number[];
  private readonly usualBlocks: Set<number>;

  constructor({ trials, blocks }: History, instances: number, random: Random) {
    const capacities = trials / MAX_RATED;
    this.blocks = blocks;
    this.newcomerBlocks = clamp(Math.round(Math.min(capacities, Math.sqrt(MAX_LINEAR_BLOCKS * capacities))), 1, blocks);
    const rated = Math.min(trials, this.newcomerBlocks * MAX_RATED);
    const seeds = Math.max(1, Math.round(rated / 25 / instances));
    this.usualCount = Math.min(blocks, seeds * instances, Math.ceil(rated / 8));
    this.instanceOrder = random.shuffle(Array.from({ length: instances }, (_, instance) => instance));
    this.usualBlocks = new Set(Array.from({ length: this.usualCount }, (_, round) => this.usualBlock(round)));
  }

  usualBlock(round: number): number {
    return this.blockAtTurn(round % this.usualCount);
  }

  /** The final starts on blocks that no other round uses. */
  finalBlock(round: number): number {
    return this.blockAtTurn((this.usualCount + round) % this.blocks);
  }

  readonly isFinalBlock = (block: number): boolean => !this.usualBlocks.has(block);

  private blockAtTurn(turn: number): number {
    const place = turn % this.instanceOrder.length;
    return turn - place + this.instanceOrder[place]!;
  }
}
