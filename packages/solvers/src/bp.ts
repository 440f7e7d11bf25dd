import { type Arrival, defineSolver, type MachineView, type Moment, simulate } from "@sweeplab/scheduling";
import { ONLINE_DETAILS, refuseGraphs } from "./online/policy.ts";
import { SpeedModel } from "./online/speed-model.ts";
import { lowestOf } from "./rules/partial-schedule.ts";

const parameters = {
  hidden: {
    type: "integer",
    description: "Hidden units",
    default: 6,
    min: 1,
    max: 1000,
    tune: { min: 2, max: 24, log: true },
  },
  learningRate: {
    type: "real",
    description: "The step of gradient descent; 0 never learns",
    default: 0.01,
    min: 0,
    max: 1,
    tune: { min: 0.001, max: 0.2, log: true },
  },
  momentum: {
    type: "real",
    description: "The share of the last step that carries over",
    default: 0.5,
    min: 0,
    max: 0.99,
    tune: { min: 0, max: 0.9 },
  },
  passes: {
    type: "integer",
    description: "Training steps per completion: one on it, the rest on random earlier ones",
    default: 8,
    min: 1,
    tune: { min: 1, max: 32, log: true },
  },
  waitWeight: {
    type: "real",
    description: "How much more a second in a queue counts than a second of running, as it also delays later tasks",
    default: 3,
    above: 0,
    max: 1000,
    tune: { min: 1, max: 20, log: true },
  },
} as const;

export const bp = defineSolver({
  name: "bp",
  description: "Sends each task where a back-propagation network predicts the quickest response",
  details: [
    "After Lü Changguo's thesis (2007), of which only the abstract survives: this is a reconstruction, and its " +
      "inputs and defaults are ours. The network learns from each completion how much slower than advertised a " +
      "machine runs. Each site offers its machine with the lowest predicted response time, and the best offer " +
      "wins. A task whose machine is busy stays with the broker, which decides again at the next event.",
    ONLINE_DETAILS,
  ],
  parameters,
  refuses: refuseGraphs,
  solve({ instance, params, random, evaluator }) {
    const sites = instance.site ?? new Int32Array(instance.machines);
    const broker = new Broker(sites, new SpeedModel(sites, params, random), params.waitWeight);
    const { assignment, order } = simulate(instance, (moment) => broker.act(moment));
    evaluator.score(assignment, order);
  },
});

class Broker {
  /** In order of arrival. */
  private readonly waiting = new Set<Arrival>();
  /** The machines of each site. */
  private readonly sites: number[][] = [];

  constructor(
    sites: Int32Array,
    private readonly model: SpeedModel,
    private readonly waitWeight: number,
  ) {
    for (const [machine, site] of sites.entries()) {
      this.sites[site] ??= [];
      this.sites[site].push(machine);
    }
  }

  act(moment: Moment): void {
    for (const completion of moment.completed) this.model.completed(completion);
    for (const arrival of moment.arrived) this.waiting.add(arrival);
    if (this.waiting.size > 0) this.plan(moment);
  }

  /** Pencils waiting tasks in, one after the other, and dispatches those that can start now. */
  private plan({ now, arrived, machines, dispatch }: Moment): void {
    const slowdowns = machines.map((_, machine) => this.model.slowdown(machine));
    const waits = machines.map((view, machine) => remaining(view, slowdowns[machine]!, now));
    const isOpen = ({ running, idleSince }: MachineView): boolean =>
      !running && (arrived.length > 0 || idleSince === now);
    const open = new Set([...machines.keys()].filter((machine) => isOpen(machines[machine]!)));
    for (const arrival of this.waiting) {
      if (open.size === 0) return;
      const time = (machine: number): number => slowdowns[machine]! * arrival.times[machine]!;
      const response = (machine: number): number =>
        machines[machine]!.accepts(arrival) ? this.waitWeight * waits[machine]! + time(machine) : Infinity;
      const offers = this.sites.map((site) => quickest(site, response));
      const machine = quickest(offers, response);
      waits[machine]! += time(machine);
      if (!open.delete(machine)) continue;
      this.waiting.delete(arrival);
      this.model.started(machine);
      dispatch(arrival, machine);
    }
  }
}

const quickest = (machines: number[], response: (machine: number) => number): number =>
  machines[lowestOf(machines.length, (index) => response(machines[index]!))]!;

/** Seconds until the running task ends. One that is overdue is expected to take as long again as it is late. */
function remaining({ running }: MachineView, slowdown: number, now: number): number {
  return running ? Math.abs(running.since + slowdown * running.advertised - now) : 0;
}
