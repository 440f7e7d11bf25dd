import type { Trial } from "../sources/source.ts";

/** What a trial takes outside its solver: setting up, scoring and reporting. */
const OVERHEAD_SECONDS = 20e-6;

/** A mean over roughly this many of the latest trials, so that a cold start is soon forgotten. */
const MEMORY = 32;

class RecentMean {
  value = 0;
  private count = 0;

  add(sample: number): void {
    this.count = Math.min(this.count + 1, MEMORY);
    this.value += (sample - this.value) / this.count;
  }
}

/** Predicts the seconds of one solver's trials from those measured, as a configuration's time scaled by the instance's. */
export class DurationModel {
  private overall: RecentMean | undefined;
  private readonly byInstance = new Map<number, RecentMean>();
  private readonly lastByConfiguration = new Map<number, { seconds: number; instance: RecentMean }>();

  record({ configuration, instance }: Trial, solverSeconds: number): void {
    const seconds = solverSeconds + OVERHEAD_SECONDS;
    const instanceMean = this.byInstance.get(instance.id) ?? new RecentMean();
    this.byInstance.set(instance.id, instanceMean);
    instanceMean.add(seconds);
    this.overall ??= new RecentMean();
    this.overall.add(seconds);
    this.lastByConfiguration.set(configuration.id, { seconds, instance: instanceMean });
  }

  /** Of the latest trials; undefined until one has been measured. */
  get typical(): number | undefined {
    return this.overall?.value;
  }

  /** Undefined until something has been measured. */
  predict({ configuration, instance }: Trial): number | undefined {
    const typical = (this.byInstance.get(instance.id) ?? this.overall)?.value;
    const last = this.lastByConfiguration.get(configuration.id);
    return last && typical !== undefined ? (last.seconds * typical) / last.instance.value : typical;
  }
}
