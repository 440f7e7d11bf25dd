import type { Random } from "@sweeplab/core";
import { CellTable } from "./cell-table.ts";
import { type Genes, skip } from "./draws.ts";
import { RoundedGaussian } from "./gaussian.ts";

/** Below this chance of moving, skipping to the next gene that moves beats drawing for each. */
const SPARSE_BELOW = 0.025;
/** With more machines, too many pairs of offsets would share cells. */
const MAX_PACKED_MACHINES = 8;
/** In a `CellTable`. A power of two, so that the low bits of half a random word pick one. */
const CELLS = 16384;

/** Redraws every gene from N(gene, scale²), rounded and clamped to the machines, without a normal draw per gene. */
export abstract class Redrawer {
  /** Holds the latest draw. */
  abstract readonly child: Genes;
  protected readonly gaussian: RoundedGaussian;

  static for(tasks: number, machines: number, random: Random): Redrawer {
    return new (machines <= MAX_PACKED_MACHINES ? PackedRedrawer : WideRedrawer)(tasks, machines - 1, random);
  }

  constructor(
    protected readonly tasks: number,
    protected readonly lastMachine: number,
    protected readonly random: Random,
  ) {
    this.gaussian = new RoundedGaussian(lastMachine);
  }

  setScale(scale: number): void {
    this.gaussian.setScale(scale);
    if (this.gaussian.moveChance >= SPARSE_BELOW) this.fillTable(this.gaussian.chances);
  }

  redraw(parent: Genes): void {
    const { child, gaussian, random, lastMachine } = this;
    child.set(parent);
    if (gaussian.moveChance >= SPARSE_BELOW) {
      this.redrawEach();
      return;
    }
    const logOfStaying = Math.log1p(-gaussian.moveChance);
    for (let gene = skip(random, logOfStaying); gene < child.length; gene += 1 + skip(random, logOfStaying)) {
      child[gene] = Math.min(lastMachine, Math.max(0, child[gene]! + gaussian.move(random)));
    }
  }

  protected abstract fillTable(chances: Float64Array): void;
  protected abstract redrawEach(): void;
}

/** A byte per gene: each random word draws two pairs of offsets, which are added and clamped four at a time. */
class PackedRedrawer extends Redrawer {
  private readonly quads = new Int32Array(Math.ceil(this.tasks / 4));
  readonly child = new Uint8Array(this.quads.buffer, 0, this.tasks);
  private readonly words = new Int32Array(this.quads.length);
  private readonly offsets = this.gaussian.chances.length;
  private readonly pairChances = new Float64Array(this.offsets * this.offsets);
  private readonly table = new CellTable(
    CELLS,
    new Int32Array(this.pairChances.length).map((_, pair) => ((pair / this.offsets) << 8) | (pair % this.offsets)),
  );

  protected fillTable(chances: Float64Array): void {
    const { offsets, pairChances } = this;
    for (let pair = 0; pair < pairChances.length; pair++) {
      pairChances[pair] = chances[Math.floor(pair / offsets)]! * chances[pair % offsets]!;
    }
    this.table.fill(pairChances);
  }

  protected redrawEach(): void {
    const { quads, words, table, random } = this;
    const limits = Math.imul(this.lastMachine, 0x01010101);
    random.fill(words);
    for (let index = 0; ; index++) {
      index = redrawQuads(quads, words, table.cells, limits, index);
      if (index === quads.length) return;
      const offsets = table.settle(words[index]!, random) | (table.settle(words[index]! >> 16, random) << 16);
      quads[index] = clampBytes(quads[index]! + offsets, limits);
    }
  }
}

/** Per byte below 128: `a` − `b`, or 0 where that is negative. */
function subtractBytes(a: number, b: number): number {
  const differences = ((a | ~0x7f7f7f7f) - b) | 0;
  return differences & Math.imul((differences >> 7) & 0x01010101, 0x7f);
}

/** Per byte: from gene + offset + limit to gene + offset, clamped to 0 … limit. */
function clampBytes(sums: number, limits: number): number {
  return (limits - subtractBytes(limits, subtractBytes(sums, limits))) | 0;
}

/** Returns where a shared cell or the end stopped it. A call inside the loop would halve its speed. */
function redrawQuads(quads: Int32Array, words: Int32Array, cells: Int16Array, limits: number, from: number): number {
  let index = from;
  for (; index < quads.length; index++) {
    const word = words[index]!;
    const low = cells[word & (CELLS - 1)]!;
    const high = cells[(word >> 16) & (CELLS - 1)]!;
    if ((low | high) < 0) break;
    quads[index] = clampBytes((quads[index]! + (low | (high << 16))) | 0, limits);
  }
  return index;
}

/** For any number of machines: each half of a random word draws one offset. */
class WideRedrawer extends Redrawer {
  private readonly words = new Int32Array(Math.ceil(this.tasks / 2));
  private readonly padded = new Int32Array(2 * this.words.length);
  readonly child = this.padded.subarray(0, this.tasks);
  private readonly table = new CellTable(
    CELLS,
    new Int32Array(this.gaussian.chances.length).map((_, index) => index),
  );
  /** By gene + offset + lastMachine. */
  private readonly clamped = new Int32Array(3 * this.lastMachine + 1).map((_, index) =>
    Math.min(this.lastMachine, Math.max(0, index - this.lastMachine)),
  );

  protected fillTable(chances: Float64Array): void {
    this.table.fill(chances);
  }

  protected redrawEach(): void {
    const { padded, words, table, clamped, random } = this;
    random.fill(words);
    for (let index = 0; ; index++) {
      index = redrawPairs(padded, words, table.cells, clamped, index);
      if (index === words.length) return;
      padded[2 * index] = clamped[padded[2 * index]! + table.settle(words[index]!, random)]!;
      padded[2 * index + 1] = clamped[padded[2 * index + 1]! + table.settle(words[index]! >> 16, random)]!;
    }
  }
}

function redrawPairs(
  genes: Int32Array,
  words: Int32Array,
  cells: Int16Array,
  clamped: Int32Array,
  from: number,
): number {
  let index = from;
  for (; index < words.length; index++) {
    const word = words[index]!;
    const low = cells[word & (CELLS - 1)]!;
    const high = cells[(word >> 16) & (CELLS - 1)]!;
    if ((low | high) < 0) break;
    const gene = index << 1;
    genes[gene] = clamped[(genes[gene]! + low) | 0]!;
    genes[gene | 1] = clamped[(genes[gene | 1]! + high) | 0]!;
  }
  return index;
}
