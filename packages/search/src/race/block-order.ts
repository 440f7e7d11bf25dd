import { clamp, type Random } from "@sweeplab/core";
import type { History } from "../history.ts";
import { MAX_RATED } from "./standings.ts";

/** Up to this many laps keep a whole search within the surrogate, at one cost; longer ones add laps more slowly. */
const FULL_LAPS = 4;

/** The blocks that a race's heats run on. Instances take turns in a random order, each once before any new seed. */
export class BlockOrder {
  /** On how many blocks a newcomer starts. A long search affords more, and the surrogate then covers more of it. */
  readonly laps: number;
  /** Heats go round this many blocks, so that each block gathers enough rivals to rank a trial by. */
  private readonly circuit: number;
  private readonly blocks: number;
  private readonly instanceOrder: number[];
  private readonly heatBlocks: Set<number>;

  constructor({ trials, blocks }: History, instances: number, random: Random) {
    const fills = trials / MAX_RATED;
    this.blocks = blocks;
    this.laps = clamp(Math.round(Math.min(fills, Math.sqrt(FULL_LAPS * fills))), 1, blocks);
    const rated = Math.min(trials, this.laps * MAX_RATED);
    const rounds = Math.max(1, Math.round(rated / 25 / instances));
    this.circuit = Math.min(blocks, rounds * instances, Math.ceil(rated / 8));
    this.instanceOrder = random.shuffle(Array.from({ length: instances }, (_, instance) => instance));
    this.heatBlocks = new Set(Array.from({ length: this.circuit }, (_, heat) => this.heatBlock(heat)));
  }

  heatBlock(heat: number): number {
    return this.blockAtTurn(heat % this.circuit);
  }

  /** The final starts on blocks that no other heat uses. */
  finalBlock(heat: number): number {
    return this.blockAtTurn((this.circuit + heat) % this.blocks);
  }

  readonly isFinalBlock = (block: number): boolean => !this.heatBlocks.has(block);

  private blockAtTurn(turn: number): number {
    const place = turn % this.instanceOrder.length;
    return turn - place + this.instanceOrder[place]!;
  }
}
