import type { Search } from "../search.ts";
import { Beam } from "./beam.ts";
import { type Choice, choicesOf, type Packing } from "./choices.ts";
import { inDecidingOrder } from "./deciding-order.ts";
import { FillTables } from "./fill-tables.ts";

/** Nominal nanoseconds. */
const WORK = { candidate: 16, option: 2500, cell: 4, time: 4, task: 30 };
/** Schedules × machines in a beam, which bounds its memory. */
const MAX_ROOMS = 1 << 20;
/** Tables get finer as the beam widens, so that they never take most of the time. */
const LEAST_BINS = 800;
/** The ranges of the settings of `choicesOf`, `inDecidingOrder` and `FillTables`. */
const SHARPNESS = { min: 2.2, max: 4.5 };
const FOCUS = { min: 0, max: 12 };
const STRICTNESS = { min: 2, max: 12 };

export interface Packed {
  assignment: Int32Array;
  /** The tasks that had a choice. */
  open: Choice[];
}

/**
 * One beam search, at most `widest` schedules wide. Its settings are drawn afresh each time, so that a pass that
 * repeats a target still looks elsewhere. Gives nothing if the machines cannot meet the target.
 */
export function pack(search: Search, packing: Packing, widest: number): Packed | undefined {
  const { instance, evaluator, effort, random } = search;
  const { machines } = packing;
  const draw = ({ min, max }: { min: number; max: number }): number => random.between(min, max);
  const choices = choicesOf(packing, draw(SHARPNESS), random);
  evaluator.iterate();
  // Each task's machines were compared once, which bounds the passes that a budget of evaluations allows.
  evaluator.screen(Math.ceil((instance.tasks * machines.length) / instance.machines));
  effort.spend(instance.tasks * (WORK.task + (WORK.time * machines.length * machines.length) / instance.machines));
  if (!choices) return undefined;

  const { cheapest: assignment, room } = choices;
  const weights = Float64Array.from(machines, (machine) => packing.weights[machine]!);
  const open = inDecidingOrder(choices.open, weights, draw(FOCUS), random);
  const options = open.reduce((sum, choice) => sum + choice.options.length, 1);
  const width = Math.min(
    widest,
    MAX_ROOMS / Math.max(16, machines.length),
    effort.affordable(WORK.candidate) / options / 2,
  );
  const tables = new FillTables({ ...choices, open }, weights, draw(STRICTNESS), Math.max(LEAST_BINS, width));
  effort.spend(WORK.option * options + WORK.cell * tables.chances.length);

  const beam = new Beam(tables, room, Math.max(1, Math.floor(width)));
  for (const [index, choice] of open.entries()) {
    const candidates = beam.size * choice.options.length;
    evaluator.screen(candidates);
    effort.spend(WORK.candidate * candidates);
    beam.decide(choice, tables.changes[index]!);
  }
  for (const { task, machine } of beam.bestMoves()) assignment[task] = machines[machine]!;
  return { assignment, open };
}
