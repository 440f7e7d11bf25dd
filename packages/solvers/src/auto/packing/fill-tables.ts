import { sum } from "@sweeplab/scheduling";
import type { Choices, Option } from "./choices.ts";

/** Keeps chances clear of subnormal numbers, on which processors are very slow. */
const FLOOR = 1e-30;
/** In all tables together, at 4 bytes each. */
const MAX_CELLS = 12_000_000;

/** One option of one task, as its machine sees it. */
export interface RoomChange {
  /** Bins of room that the machine gains when the task leaves it, if it is the cheapest, or else joins it. */
  shift: number;
  /** Of that happening. */
  chance: number;
  /** Where the machine's table from before this decision starts. The one from after it follows at once. */
  table: number;
}

/** How one machine's room is counted in its tables. */
export interface Scale {
  bins: number;
  /** Seconds per bin. */
  step: number;
  /** The bin at which room is 0. */
  zero: number;
}

/**
 * Per machine and decision, a table from the room that it has left to the chance that the undecided tasks fill it
 * snugly, were each to pick an option at random by its chance. The machines are taken to be independent.
 */
export class FillTables {
  readonly scales: Scale[];
  /** Per choice and option. */
  readonly changes: RoomChange[][];
  readonly chances: Float32Array;

  /** The higher `strictness`, the worse it is to pass the target. A table has at most `finest` bins. */
  constructor({ open, room, unit }: Choices, weights: Float64Array, strictness: number, finest: number) {
    const byMachine = Array.from(room, (): RoomChange[] => []);
    this.changes = open.map(({ options }) =>
      options.map((option, index) => {
        const change = changeOf(option, index === 0);
        byMachine[option.machine]!.push(change);
        return change;
      }),
    );
    // Idle time costs by weight, but a second over the target is as bad on one machine as on another.
    const typical = (unit * weights.length) / sum(weights);
    const idleScales = weights.map((weight) => unit / weight);
    const maxBins = Math.min(finest, MAX_CELLS / (this.changes.flat().length + room.length));
    this.scales = byMachine.map((changes, machine) =>
      scaleFor(changes, room[machine]!, Math.min(typical, idleScales[machine]!), maxBins),
    );
    this.chances = new Float32Array(
      byMachine.reduce((cells, changes, machine) => cells + (changes.length + 1) * this.scales[machine]!.bins, 0),
    );
    let start = 0;
    byMachine.forEach((changes, machine) => {
      const scale = this.scales[machine]!;
      for (const change of changes) {
        change.shift /= scale.step;
        change.table = start;
        start += scale.bins;
      }
      this.fillLast(start, scale, idleScales[machine]!, typical / strictness);
      start += scale.bins;
      for (const change of changes.toReversed()) this.fillBefore(change, scale.bins);
    });
  }

  /** With nothing left to decide, the chance falls e-fold per `idle` seconds of room and per `over` seconds too many. */
  private fillLast(start: number, { bins, step, zero }: Scale, idle: number, over: number): void {
    for (let bin = 0; bin < bins; bin++) {
      const room = (bin + 0.5 - zero) * step;
      const misfit = room > 0 ? room / Math.max(idle, step) : -room / Math.max(over, step / 8);
      this.chances[start + bin] = Math.exp(-misfit) + FLOOR;
    }
  }

  private fillBefore({ shift, chance, table }: RoomChange, bins: number): void {
    const { chances } = this;
    const offset = Math.round(shift);
    const after = table + bins;
    for (let bin = 0; bin < bins; bin++) {
      const shifted = bin + offset;
      const ifMoved = shifted >= 0 && shifted < bins ? chances[after + shifted]! : FLOOR;
      chances[table + bin] = (1 - chance) * chances[after + bin]! + chance * ifMoved;
    }
  }
}

/** Its shift is in seconds until the machine has a scale. */
function changeOf({ seconds, chance }: Option, isCheapest: boolean): RoomChange {
  return isCheapest ? { shift: seconds, chance: 1 - chance, table: 0 } : { shift: -seconds, chance, table: 0 };
}

/** Covers the way from the present room to none, and the likely detours. */
function scaleFor(changes: RoomChange[], room: number, detail: number, maxBins: number): Scale {
  const variance = changes.reduce((total, { shift, chance }) => total + chance * (1 - chance) * shift * shift, 0);
  const longest = changes.reduce((most, { shift }) => Math.max(most, Math.abs(shift)), 0);
  const detour = 2.5 * Math.sqrt(variance) + 0.3 * longest + 10 * detail;
  const span = Math.abs(room) + 2 * detour;
  const step = Math.max(0.7 * detail, span / maxBins);
  return { bins: Math.ceil(span / step) + 1, step, zero: Math.ceil((detour - Math.min(0, room)) / step) };
}
