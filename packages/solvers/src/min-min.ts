import { defineSolver, type Instance } from "@sweeplab/scheduling";
import { NO_TASK } from "./operators/constants.ts";
import { contendersOf } from "./rules/contenders.ts";
import { RULE_DETAILS } from "./rules/details.ts";
import { type OrderedSchedule, PartialSchedule } from "./rules/partial-schedule.ts";
import { placeBySoonestFinish } from "./rules/soonest-finish.ts";

export const minMin = defineSolver({
  name: "min-min",
  description: "Always places the task that can finish soonest",
  details: ["Ibarra and Kim (1977), as compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) => minMinSchedule(instance),
});

export function minMinSchedule(instance: Instance): OrderedSchedule {
  if (instance.edges) return placeBySoonestFinish(instance, -1);

  // Among independent tasks, only two per machine can be next.
  const { tasks, machines, times, release } = instance;
  const partial = new PartialSchedule(instance);
  const placed = new Uint8Array(tasks);
  const contenders = contendersOf(instance, placed);
  const next = { task: 0, machine: 0, finish: Infinity };
  const consider = (task: number, machine: number): void => {
    if (task === NO_TASK) return;
    const finish = Math.max(partial.freeAt[machine]!, release?.[task] ?? 0) + times[task * machines + machine]!;
    if (finish < next.finish || (finish === next.finish && task < next.task))
      Object.assign(next, { task, machine, finish });
  };
  for (let step = 0; step < tasks; step++) {
    next.finish = Infinity;
    for (let machine = 0; machine < machines; machine++) {
      consider(contenders[machine]!.released(partial.freeAt[machine]!), machine);
      consider(contenders[machine]!.coming(partial.freeAt[machine]!), machine);
    }
    placed[next.task] = 1;
    partial.place(next.task, next.machine, next.finish);
  }
  return partial.schedule;
}
