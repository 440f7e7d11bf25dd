import type { Choice } from "./choices.ts";
import type { FillTables, RoomChange, Scale } from "./fill-tables.ts";

/** The bits of a positive float, read as an integer, are its logarithm to within 0.06, in these units. */
const NATS_PER_BIT = Math.LN2 / (1 << 23);
/** The histogram that finds the cut-off: buckets per nat, and in all. */
const BUCKETS = { perNat: 32, count: 1024 };
const NO_STEP = -1;

/**
 * The most promising schedules that differ in the tasks decided so far; the others wait on their cheapest machines.
 * A schedule's penalty is its regrets, less the logarithm of each machine's chance of being filled.
 * Arrays have a slot per schedule.
 */
export class Beam {
  size = 1;
  private readonly slots: number;
  /** Per machine and slot: the room left, as a bin of the machine's tables. */
  private readonly rooms: Float32Array;
  private readonly penalties: Float32Array;
  /** Per option and slot: the penalty of the schedule with that option. */
  private readonly offers: Float32Array;
  private readonly lastSteps: Int32Array;
  private readonly parents: Int32Array;
  /** Triples of the step before, a task and its machine. Schedules share their common past. */
  private steps = new Int32Array(3 << 12);
  private stepsEnd = 0;
  private readonly logChances: Int32Array;
  private readonly histogram = new Int32Array(BUCKETS.count);

  constructor(
    private readonly tables: FillTables,
    room: Float64Array,
    private readonly width: number,
  ) {
    const slots = 2 * width + 16;
    this.slots = slots;
    this.rooms = new Float32Array(room.length * slots);
    this.penalties = new Float32Array(slots);
    this.offers = new Float32Array(slots * tables.changes.reduce((most, { length }) => Math.max(most, length), 1));
    this.lastSteps = new Int32Array(slots).fill(NO_STEP);
    this.parents = new Int32Array(slots);
    this.logChances = new Int32Array(tables.chances.buffer);
    tables.scales.forEach(({ step, zero }, machine) => {
      this.rooms[machine * slots] = room[machine]! / step + zero;
    });
  }

  /** Tries every option in every schedule, and keeps about `width` of the outcomes. */
  decide(choice: Choice, changes: RoomChange[]): void {
    const { options } = choice;
    options.forEach(({ machine, regret }, index) => {
      this.appraise(index, machine, changes[index]!, this.tables.scales[machine]!, regret);
    });
    const limit = this.cutOff(options.length, this.total(options.length));
    const before = this.size;
    for (let index = 1; index < options.length; index++) this.branch(choice, changes, index, before, limit);
    this.prune(limit);
  }

  /** The tasks that the schedule with the lowest peak moves, each with its machine. */
  bestMoves(): { task: number; machine: number }[] {
    const { rooms, slots, steps } = this;
    const peaks = new Float64Array(this.size).fill(-Infinity);
    this.tables.scales.forEach(({ step, zero }, machine) => {
      for (let slot = 0; slot < peaks.length; slot++) {
        peaks[slot] = Math.max(peaks[slot]!, (zero - rooms[machine * slots + slot]!) * step);
      }
    });
    const best = peaks.reduce((found, peak, slot) => (peak < peaks[found]! ? slot : found), 0);
    const moves = [];
    for (let step = this.lastSteps[best]!; step !== NO_STEP; step = steps[step]!) {
      moves.push({ task: steps[step + 1]!, machine: steps[step + 2]! });
    }
    return moves;
  }

  /** Moves one machine's part of each penalty on to its next table, and notes what the option would add there. */
  private appraise(
    option: number,
    machine: number,
    { shift, table }: RoomChange,
    { bins }: Scale,
    regret: number,
  ): void {
    const { rooms, penalties, offers, logChances, size } = this;
    const row = machine * this.slots;
    const offerRow = option * this.slots;
    const after = table + bins;
    const last = bins - 1;
    for (let slot = 0; slot < size; slot++) {
      const room = rooms[row + slot]!;
      let kept = room | 0;
      let moved = (room + shift) | 0;
      if (kept >>> 0 > last) kept = kept < 0 ? 0 : last;
      if (moved >>> 0 > last) moved = moved < 0 ? 0 : last;
      const ifKept = logChances[after + kept]!;
      penalties[slot]! += NATS_PER_BIT * (logChances[table + kept]! - ifKept);
      offers[offerRow + slot] = NATS_PER_BIT * (ifKept - logChances[after + moved]!) + regret;
    }
  }

  /** Turns the machines' parts into whole penalties, and returns the lowest. */
  private total(options: number): number {
    const { offers, penalties, slots, size } = this;
    let lowest = Infinity;
    for (let slot = 0; slot < size; slot++) {
      const staying = penalties[slot]!;
      const leaving = staying + offers[slot]!;
      offers[slot] = staying;
      if (staying < lowest) lowest = staying;
      for (let option = 1, cell = slot + slots; option < options; option++, cell += slots) {
        const penalty = Math.fround(offers[cell]! + leaving);
        offers[cell] = penalty;
        if (penalty < lowest) lowest = penalty;
      }
    }
    return lowest;
  }

  private cutOff(options: number, lowest: number): number {
    const { offers, slots, size } = this;
    const histogram = this.histogram.fill(0);
    for (let option = 0; option < options; option++) {
      for (let cell = option * slots, end = cell + size; cell < end; cell++) {
        const bucket = ((offers[cell]! - lowest) * BUCKETS.perNat) | 0;
        if (bucket < BUCKETS.count) histogram[bucket]!++;
      }
    }
    let bucket = 0;
    for (let kept = 0; kept < this.width && bucket < BUCKETS.count; bucket++) kept += histogram[bucket]!;
    return lowest + bucket / BUCKETS.perNat;
  }

  /** Adds a copy of each of the first `before` schedules in which the option stays under the limit. */
  private branch(
    { task, options }: Choice,
    changes: RoomChange[],
    option: number,
    before: number,
    limit: number,
  ): void {
    const { rooms, offers, penalties, parents, lastSteps, slots } = this;
    const first = this.size;
    let end = first;
    for (let slot = 0, cell = option * slots; slot < before && end < slots; slot++, cell++) {
      if (offers[cell]! >= limit) continue;
      parents[end] = slot;
      penalties[end++] = offers[cell]!;
    }
    this.size = end;
    const from = options[0]!.machine;
    const to = options[option]!.machine;
    for (let machine = 0, row = 0; row < rooms.length; machine++, row += slots) {
      const shift = machine === from ? changes[0]!.shift : machine === to ? changes[option]!.shift : 0;
      for (let slot = first; slot < end; slot++) rooms[row + slot] = rooms[row + parents[slot]!]! + shift;
    }
    for (let slot = first; slot < end; slot++) lastSteps[slot] = this.record(lastSteps[parents[slot]!]!, task, to);
  }

  private record(previous: number, task: number, machine: number): number {
    const step = this.stepsEnd;
    if (step === this.steps.length) {
      const longer = new Int32Array(2 * step);
      longer.set(this.steps);
      this.steps = longer;
    }
    this.steps[step] = previous;
    this.steps[step + 1] = task;
    this.steps[step + 2] = machine;
    this.stepsEnd += 3;
    return step;
  }

  /** Fills the slots of schedules over the limit from the end. */
  private prune(limit: number): void {
    const { rooms, penalties, lastSteps, slots } = this;
    const holes = this.parents;
    let count = 0;
    let size = this.size;
    for (let slot = 0; slot < size; slot++) {
      if (penalties[slot]! < limit) continue;
      do size--;
      while (size > slot && penalties[size]! >= limit);
      if (size === slot) break;
      penalties[slot] = penalties[size]!;
      lastSteps[slot] = lastSteps[size]!;
      holes[count++] = slot;
      holes[count++] = size;
    }
    for (let row = 0; row < rooms.length; row += slots) {
      for (let index = 0; index < count; index += 2) rooms[row + holes[index]!] = rooms[row + holes[index + 1]!]!;
    }
    // Ties can crowd the beam, and the next decision needs free slots.
    this.size = Math.min(size, (3 * slots) >> 2);
  }
}
