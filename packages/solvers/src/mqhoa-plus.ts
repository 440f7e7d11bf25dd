import type { Parameters, ParamsOf } from "@sweeplab/core";
import { type Cursor, defineSolver, type SolverContext } from "@sweeplab/scheduling";
import { cooled } from "./operators/annealing.ts";
import { NO_TASK } from "./operators/constants.ts";
import { randomAssignment } from "./operators/draws.ts";
import { RoundedGaussian } from "./operators/gaussian.ts";
import { Horizon, stepsParameter } from "./operators/horizon.ts";
import { type MachineRanks, machineRanks } from "./operators/machine-ranks.ts";
import { ONE_MACHINE, ONE_MACHINE_AND_ORDER, STEP_SHARES, whenFixed } from "./operators/no-effect.ts";
import { isOrderOpen, nearbyPosition, ORDER_BY_SEARCH, ruleOrder, shiftShareParameter } from "./operators/ordering.ts";

const parameters = {
  steps: stepsParameter,
  population: {
    type: "integer",
    description: "Schedules kept",
    default: 2,
    min: 1,
    max: 1000,
    tune: { min: 1, max: 16, log: true },
  },
  levels: {
    type: "integer",
    description: "Scales, each with an equal share of the steps",
    default: 100,
    min: 1,
    tune: { min: 10, max: 1000, log: true },
  },
  minScale: {
    type: "real",
    description: "The last scale, in ranks of machines",
    default: 3,
    min: 0.1,
    tune: { min: 0.3, max: 8, log: true },
  },
  pull: {
    type: "real",
    description: "The share of differing genes that the worst schedule takes from the best",
    default: 0.8,
    min: 0,
    max: 1,
    tune: { min: 0, max: 1 },
  },
  shiftShare: shiftShareParameter,
  swapShare: {
    type: "real",
    description: "The share of draws that send a second task back",
    default: 0.6,
    min: 0,
    max: 1,
    tune: { min: 0, max: 0.95 },
  },
} as const satisfies Parameters;

export const mqhoaPlus = defineSolver({
  name: "mqhoa-plus",
  description: "MQHOA with a replacement step that keeps diversity, and draws suited to scheduling",
  details: [
    "Like mqhoa it starts at random, draws from a normal distribution around each schedule, keeps the better, and lowers the scale. The worst schedule then takes only part of the best one's genes, which is the future work that the paper names.",
    "A gene is a rank among the task's machines, best suited first, so near draws are similar machines. A draw changes one or two genes. Between equal costs, the schedule with the lower weighted sum of squared busy times wins. The scales are paced to end with the steps or the budget.",
    ORDER_BY_SEARCH,
  ],
  parameters,
  noEffect: [
    ONE_MACHINE_AND_ORDER,
    ...STEP_SHARES,
    { ...ONE_MACHINE, parameters: ["levels", "minScale", "pull"] },
    {
      parameters: ["minScale"],
      when: "there are only two machines",
      holds: ({ instance }) => instance.machines === 2,
    },
    whenFixed("population", 1, ["pull"]),
    {
      parameters: ["levels"],
      when: "population is 1, and there are too few machines for the scale to matter or to fall",
      holds: ({ instance: { machines }, fixed }) =>
        fixed.population === 1 && (machines === 2 || Number(fixed.minScale) >= machines - 1),
    },
  ],
  solve(context) {
    const { instance, objective, params, evaluator, random } = context;
    const horizon = new Horizon(context, params.steps);
    const order = ruleOrder(instance, objective);
    const members = Array.from({ length: params.population }, () =>
      evaluator.cursor(randomAssignment(instance, random), order),
    );
    const oscillator = new Oscillator(context);
    const widest = Math.max(instance.machines - 1, params.minScale);
    while (horizon.stepsLeft > 0) {
      const level = Math.floor(horizon.progress * params.levels);
      oscillator.gaussian.setScale(cooled(widest, params.minScale, Math.min(1, (level + 1) / params.levels)));
      evaluator.iterate();
      do {
        for (const member of members)
          for (let draw = 0; draw < DRAWS_PER_TURN && horizon.stepsLeft > 0; draw++) oscillator.draw(member);
      } while (horizon.stepsLeft > 0 && horizon.progress * params.levels < level + 1);
      if (horizon.stepsLeft > 0) pullWorst(members, context);
    }
  },
});

/** A schedule's draws in a row, between two looks at the progress. */
const DRAWS_PER_TURN = 16;

type Context = SolverContext<ParamsOf<typeof parameters>>;

function pullWorst(members: readonly Cursor[], { params, random }: Context): void {
  const best = members.reduce((a, b) => (b.cost < a.cost ? b : a));
  const worst = members.reduce((a, b) => (b.cost >= a.cost ? b : a));
  const tasks: number[] = [];
  for (let task = 0; task < best.assignment.length; task++) {
    if (best.assignment[task] !== worst.assignment[task] && random.float() < params.pull) tasks.push(task);
  }
  if (tasks.length === 0) return;
  worst.tryMoves(
    tasks,
    tasks.map((task) => best.assignment[task]!),
  );
  worst.accept();
}

/** Draws around a schedule, and keeps what is better. */
class Oscillator {
  readonly gaussian: RoundedGaussian;
  private readonly ranks: MachineRanks;
  private readonly shiftShare: number;

  constructor(private readonly context: Context) {
    const { instance, objective, params } = context;
    this.gaussian = new RoundedGaussian(instance.machines - 1);
    this.ranks = machineRanks(instance);
    this.shiftShare = isOrderOpen(instance, objective) ? params.shiftShare : 0;
  }

  draw(member: Cursor): void {
    const { instance, params, random } = this.context;
    const task = random.below(instance.tasks);
    const source = member.assignment[task]!;
    const kind = random.float();
    const target = kind < this.shiftShare / 2 ? source : this.machineNear(task, source);
    const isShift = kind < this.shiftShare;
    const partner = !isShift && random.float() < params.swapShare ? this.taskOn(member, target) : NO_TASK;
    let cost: number;
    if (isShift) cost = member.tryPlace(task, target, nearbyPosition(random, member.sequence, task));
    else cost = partner === NO_TASK ? member.tryMove(task, target) : member.trySwap(task, partner);
    if (cost > member.cost) return;
    const tieBreak =
      this.squaresChange(member, source, partner, task) + this.squaresChange(member, target, task, partner);
    if (cost < member.cost || source === target || tieBreak <= 0) member.accept();
  }

  /** The machine at a normal draw from the rank of `machine`; at either end, the draw turns back. */
  private machineNear(task: number, machine: number): number {
    const { instance, random } = this.context;
    const { machineAt } = this.ranks;
    const best = task * instance.machines;
    const worst = best + instance.machines - 1;
    let here = best;
    while (machineAt[here] !== machine) here++;
    const offset = this.gaussian.move(random);
    const there = here === (offset < 0 ? best : worst) ? here - offset : here + offset;
    return machineAt[Math.min(worst, Math.max(best, there))]!;
  }

  /** A random task on `machine`, if one is found among four times as many tasks as there are machines. */
  private taskOn({ assignment, busy }: Cursor, machine: number): number {
    let task = this.context.random.below(assignment.length);
    for (let left = Math.min(assignment.length, 4 * busy.length); left > 0; left--) {
      if (assignment[task] === machine) return task;
      task = task + 1 === assignment.length ? 0 : task + 1;
    }
    return NO_TASK;
  }

  /** The change in a machine's weighted, squared busy time. The sum of those falls with less work, or more even work. */
  private squaresChange({ busy }: Cursor, machine: number, joining: number, leaving: number): number {
    const { times, machines } = this.context.instance;
    const gained = joining === NO_TASK ? 0 : times[joining * machines + machine]!;
    const change = gained - (leaving === NO_TASK ? 0 : times[leaving * machines + machine]!);
    return this.ranks.weights[machine]! * change * (2 * busy[machine]! + change);
  }
}
