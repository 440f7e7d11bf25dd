import { arrivalOrder, defineSolver } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";

export const fcfs = defineSolver({
  name: "fcfs",
  aliases: ["round-robin"],
  description: "Tasks in arrival order, machines in rotation",
  details: [
    "CloudSim's default broker, which cloud papers call FCFS. For the first free machine, see olb.",
    RULE_DETAILS,
  ],
  deterministic: true,
  solve({ instance }) {
    const order = arrivalOrder(instance);
    const assignment = new Int32Array(instance.tasks);
    for (let position = 0; position < order.length; position++) {
      assignment[order[position]!] = position % instance.machines;
    }
    return { assignment, order };
  },
});
