import { ownCpuMs } from "@sweeplab/processes";

/** How often a clock's owner has to call `tick`. */
export const TICK_MS = 50;

/** A longer gap between ticks is a pause. A busy host or a CPU quota delays a tick by less. */
export const LONGEST_GAP_MS = 200;

/** `performance.now` need not start at the same moment in every thread, whereas `hrtime` does. */
const ORIGIN_MS = Number(process.hrtime.bigint()) / 1e6 - performance.now();

/** The fields of the record that a tick leaves. */
const [TICKED_AT, READING, CPU_MS, RECORD_LENGTH] = [0, 1, 2, 3];

/**
 * Counts the milliseconds in which this process was able to run. No signal tells a process that it was stopped or that
 * its host slept, and the system's clocks run on through some of that, so a pause is recognised by missing ticks.
 * One thread ticks. Any thread that is given `memory` reads the same time.
 */
export class RunningClock {
  /** Where the latest of two records starts. A tick writes the other, so that no reader sees half a record. */
  private readonly latest: Int32Array;
  private readonly records: Float64Array;
  private highest = 0;

  constructor(readonly memory = new SharedArrayBuffer(8 * (1 + 2 * RECORD_LENGTH))) {
    this.latest = new Int32Array(memory, 0, 1);
    this.records = new Float64Array(memory, 8);
    if (this.records[TICKED_AT] === 0) this.records.set([ORIGIN_MS + performance.now(), 0, ownCpuMs()]);
  }

  /** Never goes back. The start of a pause counts, since it cannot be told from a late tick. */
  now(): number {
    this.highest = Math.max(this.highest, this.readingAt(ORIGIN_MS + performance.now()));
    return this.highest;
  }

  tick(): void {
    const time = ORIGIN_MS + performance.now();
    const other = RECORD_LENGTH - Atomics.load(this.latest, 0);
    this.records.set([time, this.readingAt(time), ownCpuMs()], other);
    Atomics.store(this.latest, 0, other);
  }

  private readingAt(time: number): number {
    const { records } = this;
    const record = Atomics.load(this.latest, 0);
    const gap = time - records[record + TICKED_AT]!;
    if (gap <= LONGEST_GAP_MS) return records[record + READING]! + gap;
    // CPU time that was used in the gap shows that the process ran, and that only the ticking thread was held up.
    const ranMs = LONGEST_GAP_MS + ownCpuMs() - records[record + CPU_MS]!;
    return records[record + READING]! + Math.min(gap, ranMs);
  }
}
