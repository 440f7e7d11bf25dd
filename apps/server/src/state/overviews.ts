import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hashData, VERSION } from "@sweeplab/core";
import { defaultCores } from "@sweeplab/library/internal";
import type { WithCpuTime } from "../processes/job-process.ts";
import { type ResultRequest, SharedResults, type Versioned } from "./shared-results.ts";
import type { StatusReader } from "./status-reader.ts";
import type { SweepRecord, SweepRecords } from "./sweep-records.ts";

/** Of the host's CPUs, for keeping the pages of running sweeps fresh, however many are open. */
const SHARE = 0.03;
const KEPT_IN_MEMORY = 50;

/** Analysing this many trials takes about a second, so from here on it is done before anyone asks. */
const LARGE_TRIALS = 100_000;
const PREPARE_MS = 3000;

/** A search takes that long much sooner, since each of its trials may be a configuration of its own. */
const LARGE_SEARCH_TRIALS = 5000;

interface OverviewJobs {
  analyse(reference: string): Promise<WithCpuTime<string>>;
  firstLook(reference: string): Promise<string | null>;
}

/** The dashboard's view of each sweep's report, as JSON. */
export class Overviews {
  private readonly results = new SharedResults<string>(SHARE * defaultCores(), KEPT_IN_MEMORY);
  /** By phase: how many trials were done when its overview was last worked out. */
  private readonly analysed = new Map<string, number>();
  private readonly timer = setInterval(() => this.prepare().catch(() => {}), PREPARE_MS);
  private isPreparing = false;

  constructor(
    private readonly db: string,
    private readonly records: SweepRecords,
    private readonly statuses: StatusReader,
    private readonly jobs: OverviewJobs,
  ) {}

  /** While a sweep runs, this may be some seconds old. Once it has stopped, it has every trial. */
  async get(reference: string): Promise<Versioned<string>> {
    const record = this.records.one(reference);
    return this.results.get(await this.request(reference, record));
  }

  /** Like `get`, but gives a first look from a sample if a large search has yet to be analysed. */
  async getSoon(reference: string): Promise<Versioned<string>> {
    const record = this.records.one(reference);
    const request = await this.request(reference, record);
    const isSlow =
      record.status.done >= LARGE_SEARCH_TRIALS &&
      !this.results.has(request.key) &&
      (await this.fromDisk(reference, request.version)) === undefined;
    const look = isSlow ? await this.jobs.firstLook(reference) : null;
    const whole = this.results.get(request);
    if (look === null) return whole;
    // The client's next request waits for it, and gets any error.
    whole.catch(() => {});
    return { value: look, version: "first-look" };
  }

  /** Deletes what the disk holds for a sweep that no longer has this name. */
  forget(sweep: string): Promise<void> {
    return rm(this.pathOf(sweep), { force: true });
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** One large sweep at a time: once when it has stopped, and while it runs whenever its trials have doubled. */
  private async prepare(): Promise<void> {
    if (this.isPreparing) return;
    const isDue = ({ phase, status: { done } }: SweepRecord): boolean =>
      done >= Math.max(LARGE_TRIALS, 2 * (this.analysed.get(phase) ?? 0));
    const due = this.records.all().filter(isDue);
    this.isPreparing = true;
    try {
      for (const { status } of due) await this.get(status.name);
    } finally {
      this.isPreparing = false;
    }
  }

  private async request(reference: string, { phase, status, isCurrent }: SweepRecord): Promise<ResultRequest<string>> {
    // The full status would also wait for the causes of failures.
    const { done, failed } = isCurrent ? status : await this.statuses.sweep(reference);
    const version = `${VERSION}-${phase}-${done}-${failed}`;
    const isWorthKeeping = status.state !== "running" && done >= LARGE_TRIALS;
    const compute = (): Promise<WithCpuTime<string>> => {
      this.analysed.set(phase, done);
      return isWorthKeeping ? this.throughDisk(reference, version) : this.jobs.analyse(reference);
    };
    return { key: `${phase} ${reference}`, version, compute };
  }

  private pathOf(reference: string): string {
    return join(dirname(this.db), `.${basename(this.db)}.overviews`, hashData(reference));
  }

  private headingOf(version: string): string {
    return `${this.records.databaseId} ${version}\n`;
  }

  private async fromDisk(reference: string, version: string): Promise<string | undefined> {
    const heading = this.headingOf(version);
    const kept = await readFile(this.pathOf(reference), "utf8").catch(() => "");
    return kept.startsWith(heading) ? kept.slice(heading.length) : undefined;
  }

  /** A file beside the database outlasts a restart. It is only a cache, so losing it is no error. */
  private async throughDisk(reference: string, version: string): Promise<WithCpuTime<string>> {
    const kept = await this.fromDisk(reference, version);
    if (kept !== undefined) return { value: kept, cpuSeconds: 0 };
    const path = this.pathOf(reference);
    const result = await this.jobs.analyse(reference);
    await mkdir(dirname(path), { recursive: true })
      .then(() => writeFile(`${path}.part`, this.headingOf(version) + result.value))
      .then(() => rename(`${path}.part`, path))
      .catch(() => {});
    return result;
  }
}
