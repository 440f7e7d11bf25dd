// The peers' recorded runs. Each file of peers/curves holds one peer in one contest: a heading, then a run per line.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { canonicalJson } from "@sweeplab/core";

/**
 * Each point is where a search improved: the work or seconds that it had spent, then the new costs. The last point has
 * no costs, and is where the search ended.
 */
export type Curve = number[][];

export interface Run {
  task: string;
  seed: number;
  /** Of the tuner alone, where that can be told apart. */
  cpuSeconds?: number;
  curve: Curve;
}

interface Heading {
  version: string;
  settings: object;
}

export const curvesFile = (name: string): URL => new URL(`../../peers/curves/${name}.jsonl`, import.meta.url);

export const readLines = (file: URL): unknown[] =>
  readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line) => (line ? [JSON.parse(line)] : []));

const DIGITS = 6;

export function appendLine(file: URL, data: unknown): void {
  const shorten = (_: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(DIGITS)) : value;
  appendFileSync(file, `${JSON.stringify(data, shorten)}\n`);
}

export class RecordedRuns {
  readonly runs: Run[] = [];
  version: string | undefined;
  private readonly file: URL;

  constructor(
    contest: string,
    readonly peer: string,
    private readonly settings: object,
  ) {
    this.file = curvesFile(`${contest}.${peer}`);
    if (!existsSync(this.file)) return;
    const [heading, ...runs] = readLines(this.file) as [Heading, ...Run[]];
    if (canonicalJson(heading.settings) !== canonicalJson(settings)) this.refuse("other settings");
    [this.version, this.runs] = [heading.version, runs];
  }

  find(task: string, seed: number): Run | undefined {
    return this.runs.find((run) => run.task === task && run.seed === seed);
  }

  add(version: string, run: Run): void {
    if (this.version === undefined) appendLine(this.file, { version, settings: this.settings } satisfies Heading);
    else if (this.version !== version) this.refuse(`version ${this.version}, and this is ${version}`);
    this.version = version;
    appendLine(this.file, run);
    this.runs.push(run);
  }

  private refuse(difference: string): never {
    throw new Error(`${this.file.pathname} was recorded with ${difference}; delete it, and run npm run peers`);
  }
}

/** The points that no earlier one matches on every cost. */
export function improvements(points: Curve): Curve {
  const kept: Curve = [];
  for (const point of points) {
    if (!kept.some((earlier) => point.every((cost, axis) => axis === 0 || earlier[axis]! <= cost))) kept.push(point);
  }
  return kept;
}

export const endOf = (curve: Curve): number => curve.at(-1)![0]!;

/** Times are stored to six digits. */
const SLACK = 1.00001;

/** The costs of the points that a search had found when it had spent this much. */
export const foundBy = (curve: Curve, spent: number): number[][] =>
  curve.flatMap(([at, ...costs]) => (costs.length > 0 && at! <= spent * SLACK ? [costs] : []));

/** Infinity when it had found nothing yet. */
export const bestBy = (curve: Curve, spent: number): number =>
  Math.min(...foundBy(curve, spent).map(([cost]) => cost!));

export const finalCost = (curve: Curve): number => bestBy(curve, Infinity);
