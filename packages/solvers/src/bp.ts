import { type Arrival, defineSolver, type MachineView, type Moment, simulate } from "@sweeplab/scheduling";
import { ONLINE_DETAILS, refuseGraphs } from "./online/policy.ts";
import { SpeedModel } from "./online/speed-model.ts";
import { ONE_MACHINE, whenFixed } from "./operators/no-effect.ts";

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
  ignoresObjective: true,
  refuses: refuseGraphs,
  noEffect: [
    ONE_MACHINE,
    {
      parameters: ["hidden", "learningRate", "momentum", "passes"],
      when: "no machine has background load, so there is nothing to learn",
      holds: ({ instance }) => !instance.load,
    },
    whenFixed("learningRate", 0, ["hidden", "momentum", "passes"]),
  ],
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
  /** Site by site, so that the first quickest of them all is the best of the sites' offers. */
  private readonly bySite: number[];

  constructor(
    sites: Int32Array,
    private readonly model: SpeedModel,
    private readonly waitWeight: number,
  ) {
    this.bySite = [...sites.keys()].sort((a, b) => sites[a]! - sites[b]!);
  }

  act(moment: Moment): void {
    for (const completion of moment.completed) this.model.completed(completion);
    for (const arrival of moment.arrived) this.waiting.add(arrival);
    if (this.waiting.size > 0) this.dispatchWaiting(moment);
  }

  /** Plans a machine for each waiting task in turn, and dispatches only those whose machine is free now. */
  private dispatchWaiting({ now, arrived, machines, dispatch }: Moment): void {
    const slowdowns = machines.map((_, machine) => this.model.slowdown(machine));
    const waits = machines.map((view, machine) => remaining(view, slowdowns[machine]!, now));
    const isOpen = machines.map(({ running, idleSince }) => !running && (arrived.length > 0 || idleSince === now));
    let open = isOpen.filter(Boolean).length;
    for (const arrival of this.waiting) {
      if (open === 0) return;
      const machine = this.quickest(arrival, machines, slowdowns, waits);
      waits[machine]! += slowdowns[machine]! * arrival.times[machine]!;
      if (!isOpen[machine]) continue;
      isOpen[machine] = false;
      open--;
      this.waiting.delete(arrival);
      this.model.started(machine);
      dispatch(arrival, machine);
    }
  }

  private quickest(arrival: Arrival, views: readonly MachineView[], slowdowns: number[], waits: number[]): number {
    let found = this.bySite[0]!;
    let least = Infinity;
    for (const machine of this.bySite) {
      const response = this.waitWeight * waits[machine]! + slowdowns[machine]! * arrival.times[machine]!;
      if (response >= least || !views[machine]!.accepts(arrival)) continue;
      least = response;
      found = machine;
    }
    return found;
  }
}

/** Seconds until the running task ends. One that is overdue is expected to take as long again as it is late. */
function remaining({ running }: MachineView, slowdown: number, now: number): number {
  return running ? Math.abs(running.since + slowdown * running.advertised - now) : 0;
}
