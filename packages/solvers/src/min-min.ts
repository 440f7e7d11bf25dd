import { defineSolver, type Instance } from "@sweeplab/scheduling";
import { placeGreedily } from "./rules/greedy.ts";
import { type OrderedSchedule, Plan, RULE_DETAILS } from "./rules/plan.ts";
import { ascendingIndexes } from "./rules/sorting.ts";

export const minMin = defineSolver({
  name: "min-min",
  description: "Always places the task that can finish soonest",
  details: ["Ibarra and Kim (1977), as compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) => minMinSchedule(instance),
});

export function minMinSchedule(instance: Instance): OrderedSchedule {
  if (instance.edges || instance.release) return placeGreedily(instance, { urgency: ({ finish }) => -finish });

  // When nothing waits, only each machine's shortest remaining task can be next.
  const { tasks, machines, times } = instance;
  const plan = new Plan(instance);
  const queues = shortestFirst(instance);
  const positions = new Int32Array(machines);
  const placed = new Uint8Array(tasks);
  for (let step = 0; step < tasks; step++) {
    let nextTask = 0;
    let nextMachine = 0;
    let soonest = Infinity;
    for (let machine = 0; machine < machines; machine++) {
      const queue = queues[machine]!;
      while (placed[queue[positions[machine]!]!]) positions[machine]!++;
      const task = queue[positions[machine]!]!;
      const finish = plan.freeAt[machine]! + times[task * machines + machine]!;
      if (finish < soonest || (finish === soonest && task < nextTask)) {
        soonest = finish;
        nextTask = task;
        nextMachine = machine;
      }
    }
    placed[nextTask] = 1;
    plan.place(nextTask, nextMachine, soonest);
  }
  return plan.schedule;
}

/** Per machine: every task, by its time there. */
function shortestFirst({ tasks, machines, times, speeds }: Instance): Int32Array[] {
  if (speeds) return new Array<Int32Array>(machines).fill(ascendingIndexes(speeds.length));
  const column = new Float64Array(tasks);
  return Array.from({ length: machines }, (_, machine) => {
    for (let task = 0; task < tasks; task++) column[task] = times[task * machines + machine]!;
    return ascendingIndexes(column);
  });
}
