import type { Random } from "@sweeplab/core";
import type { Completion } from "@sweeplab/scheduling";
import { Network } from "./network.ts";

export interface Training {
  hidden: number;
  learningRate: number;
  momentum: number;
  passes: number;
}

const INPUTS = 4;
/** How much of a running mean the newest value makes up. */
const RECENCY = 0.3;
/** Keeps predictions finite when too high a learning rate makes the network diverge. */
const MAX_LOG_SLOWDOWN = 20;

/** Learns each machine's slowdown, actual time / advertised time, from completions. It works in logarithms. */
export class SpeedModel {
  private readonly network: Network;
  private readonly latest: Float64Array;
  private readonly ofMachine: Float64Array;
  private readonly ofSite: Float64Array;
  /** Per machine: its site's mean when it last finished a task. */
  private readonly siteThen: Float64Array;
  /** Per machine: the inputs when its running task began. */
  private readonly atStart: number[][] = [];
  private readonly samples: { inputs: number[]; target: number }[] = [];

  constructor(
    private readonly sites: ArrayLike<number>,
    private readonly training: Training,
    private readonly random: Random,
  ) {
    this.network = new Network(INPUTS, training.hidden, random);
    this.latest = new Float64Array(sites.length);
    this.ofMachine = new Float64Array(sites.length);
    this.ofSite = new Float64Array(sites.length);
    this.siteThen = new Float64Array(sites.length);
  }

  slowdown(machine: number): number {
    const predicted = this.network.predict(this.inputs(machine)) || 0;
    return Math.exp(Math.max(0, Math.min(predicted, MAX_LOG_SLOWDOWN)));
  }

  started(machine: number): void {
    this.atStart[machine] = this.inputs(machine);
  }

  completed({ machine, advertised, actual }: Completion): void {
    const { samples, training } = this;
    const target = Math.log(actual / advertised);
    // A task of no length says nothing about speed.
    if (!Number.isFinite(target)) return;
    const site = this.sites[machine]!;
    this.latest[machine] = target;
    this.ofMachine[machine]! += RECENCY * (target - this.ofMachine[machine]!);
    this.ofSite[site]! += RECENCY * (target - this.ofSite[site]!);
    this.siteThen[machine] = this.ofSite[site]!;

    samples.push({ inputs: this.atStart[machine]!, target });
    for (let pass = 0; pass < training.passes; pass++) {
      const sample = samples[pass === 0 ? samples.length - 1 : this.random.below(samples.length)]!;
      this.network.train(sample.inputs, sample.target, training.learningRate, training.momentum);
    }
  }

  private inputs(machine: number): number[] {
    const ofSite = this.ofSite[this.sites[machine]!]!;
    return [this.latest[machine]!, this.ofMachine[machine]!, ofSite, ofSite - this.siteThen[machine]!];
  }
}
