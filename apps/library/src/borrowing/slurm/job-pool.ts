import { setTimeout } from "node:timers/promises";
import { ServiceError } from "@sweeplab/core";
import { unlessUnavailable } from "@sweeplab/queue";
import { counted } from "@sweeplab/reporter/progress";
import type { Borrower } from "../worker-source.ts";
import { ControllerAway, type ListedJob, type SlurmCommands } from "./commands.ts";
import { jobsWithWork } from "./demand.ts";
import { Failures } from "./failures.ts";
import { labelOf } from "./in-job.ts";
import { type Ending, hasEnded, IDLE_MS, Job } from "./job.ts";
import { FOLDER_ADVICE, type JobFolder } from "./job-folder.ts";
import { UsefulWorkers } from "./useful-workers.ts";

/** For looking at the workers in Redis, which costs Slurm nothing. */
const TICK_MS = 500;

/** Slurm is asked soon after a submission or a worker's leaving, and then ever more rarely. */
const POLL = { firstMs: 2000, growth: 1.5, longestMs: 30_000 };

/** Without a worker, the controller is waited for this long. */
const CONTROLLER_PATIENCE_MS = 30 * 60_000;

/** A running job that the remaining trials do not need is cancelled after this long without work. */
const RELEASE_MS = 30_000;

const ADVICE = {
  hopeless: ". Ask with --sbatch for a partition, time and size that the cluster allows",
  "out of time": '. Ask for jobs that outlast a trial, as in --sbatch "--time=8:00:00"',
  cancelled: "",
  other: "",
};

export interface PoolSettings {
  size: number;
  /** Per job, until a worker says how many it got. */
  cpus: number;
  /** Submits an array of this many jobs, and gives its id. */
  submit(count: number): Promise<string>;
}

/** Keeps as many jobs in Slurm as there is work for. */
export class JobPool {
  /** By label. */
  private readonly jobs = new Map<string, Job>();
  /** The ids of jobs that are over for this run. If Slurm still has one queued or running, it is cancelled. */
  private readonly dropped = new Set<string>();
  private readonly failures = new Failures();
  private readonly useful: UsefulWorkers;
  private cpus: number;
  private hasListed = false;
  private hasSubmitted = false;
  private hasWorked = false;
  private submittedAt = -Infinity;
  private polledAt = -Infinity;
  private pollGapMs = POLL.firstMs;
  private awaySince: number | undefined;

  constructor(
    private readonly borrower: Borrower,
    private readonly slurm: SlurmCommands,
    private readonly folder: JobFolder,
    private readonly settings: PoolSettings,
  ) {
    this.cpus = settings.cpus;
    this.useful = new UsefulWorkers(borrower.plan);
  }

  get unconnected(): Job[] {
    return [...this.jobs.values()].filter(({ worker }) => !worker);
  }

  /** Resolves when `signal` aborts, and rejects when no job can be had. The caller cancels the jobs. */
  async keepFilled(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.seeWorkers();
      const isWorking = this.unconnected.length < this.jobs.size;
      try {
        await this.consultSlurm();
      } catch (error) {
        if (signal.aborted) return;
        // Once Slurm has taken jobs, no failure of squeue or scancel can be due to a wrong set-up.
        if (!(error instanceof ControllerAway || (error instanceof ServiceError && this.hasSubmitted))) throw error;
        if (this.awaySince === undefined) this.borrower.log(`${error.message}; waiting for Slurm`);
        this.awaySince ??= performance.now();
        this.polledAt = performance.now();
        if (!isWorking && performance.now() - this.awaySince > CONTROLLER_PATIENCE_MS) throw error;
      }
      if (this.failures.isExhausted && !this.mayYetWork) throw new ServiceError(this.failures.message);
      await setTimeout(TICK_MS, undefined, { signal }).catch(() => {});
    }
  }

  /** Whether a job may yet do some work. Those that are queued will fail like the rest, unless one has worked. */
  private get mayYetWork(): boolean {
    return [...this.jobs.values()].some(({ isQueued }) => !isQueued || this.hasWorked);
  }

  private async seeWorkers(): Promise<void> {
    const present = await this.borrower.workers().catch(unlessUnavailable);
    if (!present) return;
    const byLabel = new Map(present.map((worker) => [worker.label, worker]));
    for (const [label, job] of this.jobs) {
      if (job.worker && !byLabel.has(label)) this.pollGapMs = POLL.firstMs;
      job.seeWorker(byLabel.get(label));
      this.cpus = job.worker?.cores ?? this.cpus;
    }
    const progress = this.borrower.progress();
    for (const label of progress ? this.useful.labelsIn(progress) : []) {
      const job = this.jobs.get(label);
      if (!job || job.isUseful) continue;
      job.isUseful = true;
      this.hasWorked = true;
      this.failures.reset();
    }
  }

  private async consultSlurm(): Promise<void> {
    if (performance.now() - this.polledAt >= this.pollGapMs) await this.poll();
    if (this.awaySince !== undefined || !this.failures.allowsSubmitting) return;
    const hasIdleWorker = [...this.jobs.values()].some(({ worker, idleMs }) => worker && idleMs > IDLE_MS);
    const lacking = this.wanted() - this.jobs.size;
    if (lacking > 0 && !hasIdleWorker && performance.now() - this.submittedAt >= POLL.firstMs)
      await this.submit(lacking);
  }

  private wanted(): number {
    const { plan, progress, trialsLeft } = this.borrower;
    const others = (progress()?.workers ?? []).filter(
      ({ label = "", connected, refusal }) => connected && !refusal && !label.startsWith(labelOf("")),
    );
    return Math.min(this.settings.size, jobsWithWork(trialsLeft(), plan.entries, this.cpus, others));
  }

  private async poll(): Promise<void> {
    this.pollGapMs = Math.min(this.pollGapMs * POLL.growth, POLL.longestMs);
    // The first look is for jobs that an earlier run of this sweep could not cancel, too.
    const all = await this.slurm.list(this.hasListed ? this.folder.name : undefined);
    const listed = all.filter(({ name }) => name.startsWith(this.folder.prefix));
    if (this.awaySince !== undefined) this.borrower.log("Slurm is back");
    this.awaySince = undefined;
    this.polledAt = performance.now();
    await this.seeListing(listed);
    this.dropSurplus();
    const unwanted = listed.filter((one) => this.dropped.has(one.id) && !hasEnded(one) && one.state !== "COMPLETING");
    if (unwanted.length > 0) await this.slurm.cancel(unwanted.map(({ id }) => id));
    this.hasListed = true;
  }

  private async seeListing(listed: ListedJob[]): Promise<void> {
    for (const { id, name } of listed) {
      if (name !== this.folder.name) this.dropped.add(id);
      // An sbatch that timed out may have submitted its jobs after all.
      else if (!this.dropped.has(id) && !this.jobs.has(labelOf(id))) this.jobs.set(labelOf(id), new Job(id));
    }
    const byId = new Map(listed.map((one) => [one.id, one]));
    const messages: string[] = [];
    const wasExhausted = this.failures.isExhausted;
    for (const job of this.jobs.values()) {
      // Some clusters forget an ended job within seconds.
      if (!byId.has(job.id)) job.hasStarted ||= (await this.folder.outputOf(job.id)) !== "";
      const ending = job.seeListing(byId.get(job.id));
      const message = ending && (await this.end(job, ending));
      if (message) messages.push(message);
    }
    // `keepFilled` is about to throw with the same message.
    if (this.failures.isExhausted && !this.mayYetWork) return;
    for (const message of messages) this.borrower.log(message);
    if (this.failures.isExhausted && !wasExhausted)
      this.borrower.log("Slurm's jobs keep failing, so they are not replaced for now");
  }

  /** Gives the message for the user, if any. Only the first failure of each array has one. */
  private async end(job: Job, { text, failure, isExplainedByOutput }: Ending): Promise<string | undefined> {
    const { failures, folder } = this;
    this.drop(job);
    if (job.isUseful) failures.reset();
    const isNews = failures.isNew(job.array);
    if (failure) failures.add(failure, job.array);
    if (!isNews || !(failure || isExplainedByOutput)) return undefined;
    const output = isExplainedByOutput ? await folder.keepOutput(job.id) : "";
    const noOutput = `It left no output in ${folder.path}. If the nodes lack that folder, ${FOLDER_ADVICE}`;
    const summary = `Slurm's job ${job.id}${job.node && ` on ${job.node}`} ${text}${failure ? ADVICE[failure] : ""}`;
    const message = [summary, output ?? noOutput].filter(Boolean).join(". ");
    if (failure) failures.message = message;
    return message;
  }

  /** Queued jobs go first, the latest before those that have waited longer. */
  private dropSurplus(): void {
    const jobs = [...this.jobs.values()];
    const idle = jobs.filter(({ worker, idleMs }) => worker && idleMs > RELEASE_MS);
    const spare = [...jobs.filter(({ isQueued }) => isQueued).reverse(), ...idle];
    for (const job of spare.slice(0, Math.max(0, jobs.length - this.wanted()))) this.drop(job);
  }

  private drop({ id }: Job): void {
    this.jobs.delete(labelOf(id));
    this.dropped.add(id);
  }

  private async submit(count: number): Promise<void> {
    this.submittedAt = performance.now();
    try {
      const array = await this.settings.submit(count);
      for (let index = 0; index < count; index++)
        this.jobs.set(labelOf(`${array}_${index}`), new Job(`${array}_${index}`));
      this.borrower.log(`submitted ${counted(count, "worker")} to Slurm as job ${array}`);
      this.hasSubmitted = true;
      this.polledAt = performance.now();
      this.pollGapMs = POLL.firstMs;
    } catch (error) {
      if (!this.hasSubmitted || error instanceof ControllerAway || !(error instanceof ServiceError)) throw error;
      // A limit on submitted jobs may be reached only while ended ones are being cleared away.
      if (error.message !== this.failures.message) this.borrower.log(error.message);
      this.failures.message = error.message;
      this.failures.add("other");
    }
  }
}
