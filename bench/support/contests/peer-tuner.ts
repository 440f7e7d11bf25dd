import { type Params, type Space, SpaceRules } from "@sweeplab/core";
import type { Observation, Proposal } from "@sweeplab/search";
import { callPython } from "./python-programs.ts";
import type { Tuner } from "./simulate.ts";
import type { Task } from "./task.ts";

/** Class names and options are the library's own; peers/ask_tell.py applies them. */
export type PythonSettings =
  | {
      library: "optuna";
      sampler: string;
      options?: object;
      pruner?: string;
      prunerOptions?: object;
      /** Tells a pruned trial's last cost as its result. GPSampler ignores pruned trials, and would repeat them. */
      tellsLastCost?: boolean;
    }
  | {
      library: "smac";
      facade: string;
      /** Configurations between fits of the model. */
      retrainAfter: number;
      /** The size of the initial design. */
      initial?: number;
      /** Hyperband's lowest budget. */
      minStep?: number;
      /** Models the logarithm of the cost, as suits run times. */
      logCosts?: boolean;
    };

/** Optuna or SMAC3, driven like one of our strategies. */
export class PeerTuner implements Tuner {
  /** Of the peer's process, over all calls. */
  cpuSeconds = 0;
  version = "";
  private asked = 0;

  private constructor(
    private readonly settings: PythonSettings,
    private readonly task: Task,
  ) {}

  /** It replaces the one started before. SMAC3 sizes its initial design by `trials`. */
  static async start(settings: PythonSettings, task: Task, seed: number, trials: number) {
    const { space, ...scope } = task.scope;
    const job = { ...scope, dimensions: withParents(space), objectives: task.objectives, seed, trials };
    const tuner = new PeerTuner(settings, task);
    tuner.version = await tuner.call("start", { job, settings });
    return tuner;
  }

  async ask(): Promise<Proposal> {
    const { lastStep, ...asked } = await this.call<{ params: Params; lastStep?: number }>("ask");
    const proposal = { id: this.asked++, instance: 0, seed: 1, ...asked };
    if (!("pruner" in this.settings)) return lastStep ? { ...proposal, limit: { lastStep } } : proposal;
    const curve = (await this.task.run(proposal, 0)).seen.curve!.map(([, cost]) => cost);
    return { ...proposal, limit: { lastStep: await this.call("prune", { id: proposal.id, curve }) } };
  }

  tell(id: number, { isCut }: Observation, costs: number[]): Promise<void> {
    return this.call("tell", { id, costs, isCut });
  }

  async finalists(): Promise<Params[]> {
    return [await this.call("winner")];
  }

  private async call<Answer>(method: string, given: object = {}): Promise<Answer> {
    const { answer, cpuSeconds } = await callPython<{ answer: Answer; cpuSeconds: number }>("ask_tell.py", {
      method,
      ...given,
    });
    this.cpuSeconds += cpuSeconds;
    return answer;
  }
}

/** The benchmarks' conditions each read one choice. The peers get the values of it that make a parameter active. */
function withParents(space: Space): object[] {
  const rules = new SpaceRules(space);
  return space.dimensions.map((dimension, index) => {
    if (dimension.when === undefined) return dimension;
    const parent = space.dimensions.find(({ name }) => dimension.when!.startsWith(`${name} `));
    if (parent?.type !== "choice") throw new Error(`the peers cannot be given the condition ${dimension.when}`);
    const values = parent.choices.filter((value) => rules.isActive(index, { [parent.name]: value }));
    return { ...dimension, parent: { name: parent.name, values } };
  });
}
