import { arrivalOrder, defineSolver, type MachineView, type Policy, simulate } from "@sweeplab/scheduling";
import { lowestOf } from "./operators/lowest.ts";
import { RULE_DETAILS } from "./rules/details.ts";
import { byFinish, placeInTurn } from "./rules/in-turn.ts";

export const mct = defineSolver({
  name: "mct",
  description: "Minimum completion time: each task in arrival order goes where it finishes soonest",
  details: [
    "As compared by Braun et al. (2001). Ties go to the lowest index. For independent tasks under background load " +
      "it runs online, and so sees the queues as they really are when a task arrives.",
    RULE_DETAILS,
  ],
  deterministic: true,
  solve: ({ instance }) =>
    instance.load && !instance.edges
      ? simulate(instance, soonestAdvertised)
      : placeInTurn(instance, arrivalOrder(instance), byFinish),
});

/** Seconds until the machine is free, if it keeps its advertised speed. An overdue task counts as about to end. */
function advertisedWait({ running, queued }: MachineView, now: number): number {
  return running ? Math.max(0, running.since + running.advertised - now) + queued : 0;
}

export const soonestAdvertised: Policy = ({ now, arrived, machines, dispatch }) => {
  for (const arrival of arrived) {
    const soonest = lowestOf(machines.length, (index) => advertisedWait(machines[index]!, now) + arrival.times[index]!);
    dispatch(arrival, soonest);
  }
};
