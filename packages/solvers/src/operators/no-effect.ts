// Cases in which parameters have no effect, where several solvers share them.
import type { NoEffect } from "@sweeplab/core";
import type { Instance } from "@sweeplab/scheduling";
import { isOrderOpen, isRuleBestOnOneMachine } from "./ordering.ts";

/** For a solver that only chooses machines. */
export const ONE_MACHINE: NoEffect<Instance> = {
  when: "there is only one machine",
  holds: ({ instance }) => instance.machines === 1,
};

/** For a solver that also chooses the order. */
export const ONE_MACHINE_AND_ORDER: NoEffect<Instance> = {
  when: "there is only one machine, and the best order of tasks is known",
  holds: ({ instance, objective }) => instance.machines === 1 && isRuleBestOnOneMachine(instance, objective),
};

/** For a solver whose steps are moves, swaps and shifts. */
export const STEP_SHARES: readonly NoEffect<Instance>[] = [
  {
    parameters: ["shiftShare"],
    when: "the order of tasks does not change the objective, or the best order is known",
    holds: ({ instance, objective }) => !isOrderOpen(instance, objective),
  },
  { ...ONE_MACHINE, parameters: ["swapShare"] },
  {
    parameters: ["swapShare"],
    when: "shiftShare is 1 and the order is searched",
    holds: ({ instance, objective, fixed }) => fixed.shiftShare === 1 && isOrderOpen(instance, objective),
  },
];

/** The case that another parameter, fixed at `value`, switches `parameters` off. */
export const whenFixed = (name: string, value: number, parameters: readonly string[]): NoEffect<Instance> => ({
  parameters,
  when: `${name} is ${value}`,
  holds: ({ fixed }) => fixed[name] === value,
});
