// Sorts the reruns of one solver entry into those that agree, differ, and cannot be compared.
import { type Attempt, type Budget, configurationHasher, isFailure, type Plan, type PlanEntry } from "@sweeplab/core";
import type { StoredOutcome } from "@sweeplab/store";
import { looksLikeTiming } from "../timing-names.ts";
import { differingFields, type Fields, fieldsOf, fieldsOfAttempt, nameOfField, VALUE } from "./comparing.ts";
import type { Rerunner } from "./rerunner.ts";

/** Of each kind of mismatch. */
const MAX_EXAMPLES = 10;

/** How often a mismatch is repeated. A random solver seldom gives the same value this many times in a row. */
const REPEATS = { each: 5, seconds: 30 };

/** Why a trial cannot be compared. */
export type Obstacle =
  "budget in seconds" | "timeout" | "does not repeat itself" | "cannot run here" | "another version";

export interface Uncompared {
  reason: Obstacle;
  trials: number;
  /** For the first of them, such as its error. */
  detail: string | null;
}

export interface Difference {
  /** Its number in the `results` view. */
  trial: number;
  /** JSON. */
  params: string;
  instance: string;
  seed: number;
  /** "value", "params", a count or a metric. A value is null where the trial failed. */
  field: string;
  stored: unknown;
  now: unknown;
}

export interface SolverVerification {
  solver: string;
  agree: number;
  differ: number;
  /** Some of those that differ. */
  differences: Difference[];
  uncompared: Uncompared[];
  /** Metrics that were left out of the comparison, since they vary from run to run or measure the host. */
  ignoredMetrics: string[];
  /** What differs here from when its results were stored. Only looked for if a trial differs or cannot run. */
  changes: string[];
}

/** The trials that differ in the same fields. */
interface Mismatches {
  fields: string[];
  count: number;
  examples: { stored: StoredOutcome; now: Fields }[];
}

export class EntryCheck {
  /** Why none of its remaining trials can run. */
  blocked: Pick<Uncompared, "reason" | "detail"> | undefined;
  private agree = 0;
  private readonly uncompared = new Map<Obstacle, Uncompared>();
  private readonly mismatches = new Map<string, Mismatches>();
  private readonly ignored = new Set<string>();
  private readonly relabelled: Difference[] = [];
  private relabelledCount = 0;
  private variation: string | undefined;
  private lastIdentified = "";

  constructor(
    private readonly plan: Plan,
    readonly entry: PlanEntry,
    /** The metrics that the harness scores, or that the objective is made of. None of them is ever ignored. */
    private readonly scored: ReadonlySet<string>,
  ) {}

  /** Why running it again would show nothing. */
  obstacleTo({ status, stopped, budget, evaluations }: StoredOutcome): Obstacle | undefined {
    if (this.blocked) return this.blocked.reason;
    if (status === "timeout") return "timeout";
    if (stopped !== "budget" || !budget.includes("seconds")) return undefined;
    const limits: Budget = JSON.parse(budget);
    return (evaluations ?? 0) < (limits.evaluations ?? Infinity) ? "budget in seconds" : undefined;
  }

  skip(reason: Obstacle, trials = 1, detail = reason === this.blocked?.reason ? this.blocked.detail : null): void {
    const known = this.uncompared.get(reason) ?? { reason, trials: 0, detail };
    known.trials += trials;
    this.uncompared.set(reason, known);
  }

  /** Whether its parameters are those that its configuration's hash was made from. If not, it counts as differing. */
  isIdentified(stored: StoredOutcome): boolean {
    const { configuration, params, budget } = stored;
    if (configuration === this.lastIdentified) return true;
    const hash = configurationHasher({ ...this.plan, solver: this.entry.solver, budget: JSON.parse(budget) })(params);
    if (hash === configuration) this.lastIdentified = configuration;
    else if (++this.relabelledCount <= MAX_EXAMPLES)
      this.relabelled.push(differenceAt(stored, "configuration", configuration, hash));
    return hash === configuration;
  }

  compare(stored: StoredOutcome, attempt: Attempt): void {
    if (isFailure(attempt) && !isFailure(stored) && (this.entry.solver.code || isHostsLimit(attempt))) {
      this.skip("cannot run here", 1, `trial ${stored.trial} ended with: ${attempt.error}`);
      return;
    }
    const now = fieldsOfAttempt(attempt);
    const fields = differingFields(fieldsOf(stored), now).filter((field) => !this.ignores(field));
    if (fields.length === 0) this.agree++;
    else if (stored.budget.includes("seconds") && !this.entry.deterministic) this.skip("budget in seconds");
    else {
      const like = this.mismatches.get(fields.join()) ?? { fields, count: 0, examples: [] };
      this.mismatches.set(fields.join(), like);
      if (++like.count <= MAX_EXAMPLES) like.examples.push({ stored, now });
    }
  }

  /** Repeats mismatches, one at a time, to see whether the solver itself varies. Built-in solvers never do. */
  async repeatMismatches(rerunner: Rerunner): Promise<void> {
    if (!this.entry.solver.code) return;
    const deadline = performance.now() + 1000 * REPEATS.seconds;
    for (let repeat = 0; repeat < REPEATS.each; repeat++) {
      for (const { fields, examples } of this.mismatches.values()) {
        for (const [index, { stored, now }] of examples.entries()) {
          if (this.variation || fields.every((field) => this.ignored.has(field))) break;
          if (repeat + index > 0 && performance.now() > deadline) break;
          const [attempt] = (await rerunner.run([stored])).attempts;
          if (attempt) this.noteVariation(stored, now, fieldsOfAttempt(attempt));
        }
      }
    }
  }

  conclude(): Omit<SolverVerification, "changes"> {
    const differences = [...this.relabelled];
    let differ = this.relabelledCount;
    for (const { fields, count, examples } of this.mismatches.values()) {
      const field = fields.find((one) => !this.ignored.has(one));
      if (field === undefined) this.agree += count;
      else if (this.variation) this.skip("does not repeat itself", count, this.variation);
      else {
        differ += count;
        for (const { stored, now } of examples) {
          differences.push(differenceAt(stored, nameOfField(field), fieldsOf(stored)[field], now[field] ?? null));
        }
      }
    }
    return {
      solver: this.entry.name,
      agree: this.agree,
      differ,
      differences: differences.sort((a, b) => a.trial - b.trial),
      uncompared: [...this.uncompared.values()],
      ignoredMetrics: [...new Set([...this.ignored].map(nameOfField))].sort(),
    };
  }

  private noteVariation({ trial }: StoredOutcome, first: Fields, second: Fields): void {
    const fields = differingFields(first, second);
    if (fields.includes(VALUE)) {
      this.variation = `trial ${trial} gave ${first.value ?? "no value"} here, and then ${second.value ?? "no value"}`;
    } else for (const field of fields) this.ignored.add(field);
  }

  private ignores(field: string): boolean {
    const name = nameOfField(field);
    if (name !== field && !this.scored.has(name) && looksLikeTiming(name)) this.ignored.add(field);
    return this.ignored.has(field);
  }
}

const isHostsLimit = ({ error = "" }: Attempt): boolean => /memory|signal/i.test(error);

const differenceAt = (
  { trial, params, instanceName, seed }: StoredOutcome,
  field: string,
  stored: unknown,
  now: unknown,
): Difference => ({ trial, params, instance: instanceName, seed, field, stored, now });
