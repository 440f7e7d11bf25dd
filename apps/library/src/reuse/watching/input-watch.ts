// Runs in solver processes, so that no result is kept that came from other files than its identity names.

import { hostname } from "node:os";
import { basename } from "node:path";
import { hasMember, type InputCheck, type Params, paramsToJson, ServiceError, textOf } from "@sweeplab/core";
import { locateData } from "@sweeplab/user-solvers";
import { isCode } from "../files/content.ts";
import { describeFile } from "../files/describe-file.ts";
import { hashOf, type Listing, listingOf } from "../files/fingerprints.ts";
import { type Stamps, stampsOf } from "../files/stamps.ts";
import type { NamedPath } from "../identity/named-paths.ts";
import {
  ADDS_FILES,
  EVERYTHING,
  matcherOf,
  type Outputs,
  patternOf,
  rememberedOutputs,
  rememberOutputs,
} from "../identity/outputs.ts";
import type { Expected } from "../surroundings/agreement.ts";

export interface WatchedPath extends NamedPath {
  files: Listing;
  /** For a file that the solver finds by itself: how to call it, since its path may give away a variable's value. */
  label?: string;
}

/** What a run tells its solver processes to watch. */
export interface WatchList {
  paths: WatchedPath[];
  outputs: Outputs;
  /** Names this solver in the host's cache; the others are the sweep's other entries, which may share its folders. */
  writer: string;
  otherWriters: string[];
  /** Where the list was made. Another host may have files of its own at the paths with a label. */
  host: string;
  /** Where to look for relative data, and when the first trial may have added to it, in milliseconds since the epoch. */
  dataFolders: string[];
  since: number;
  /** The surroundings that a worker must have. Absent when the run has no other workers. */
  expected?: Expected;
}

/** Part of the fault's message, by which the run recognises an edited input. */
export const CHANGED = "differs from what it was when the run began";

/** More files than this are looked at after a trial only while that takes under a tenth of the time. */
export const ALWAYS_CHECKED_FILES = 16;
const CHECKING_SHARE = 0.1;

export class InputWatch {
  private readonly general: PathWatch[] = [];
  private readonly byInstance = new Map<string, PathWatch[]>();

  constructor(list: WatchList) {
    for (const watched of list.paths) {
      const { instance } = watched;
      const watch = new PathWatch(watched, list);
      if (instance === undefined) this.general.push(watch);
      else this.byInstance.set(instance, [...(this.byInstance.get(instance) ?? []), watch]);
    }
  }

  /** Throws if this host's copy of any data is missing or differs. */
  async checkData(): Promise<void> {
    for (const watch of this.general) if (watch.watched.data !== undefined) await watch.begin();
  }

  async begin(params: Params, instance: unknown): Promise<InputCheck> {
    const text = paramsToJson(params);
    const name = typeof instance === "object" ? "" : String(instance);
    const given = this.general.filter(({ watched }) => hasMember(text, watched.member ?? ""));
    const watches = [...given, ...(this.byInstance.get(name) ?? [])];
    const values = [basename(name), ...Object.values(params).map(textOf)];
    const share = CHECKING_SHARE / Math.max(1, watches.length);
    const isFew = watches.reduce((sum, watch) => sum + watch.size, 0) <= ALWAYS_CHECKED_FILES;
    for (const watch of watches) await watch.begin();
    return async () => {
      let mustRepeat = false;
      for (const watch of watches) if ((isFew || watch.isDue(share)) && (await watch.check(values))) mustRepeat = true;
      return mustRepeat;
    };
  }
}

/**
 * Tells a solver's outputs from edits, although the file system does not say who wrote a file. When a file differs, the
 * trial is repeated: if the file is written again it is an output, and otherwise somebody edited it.
 */
class PathWatch {
  readonly size: number;
  /** Where it lies on this host. */
  private readonly place: string;
  private stamps: Stamps | undefined;
  private outputs: string[];
  private readonly differing = new Set<string>();
  private suspects = new Set<string>();
  private isFirstTrial = true;
  private isEdited = false;
  private lookedAt = 0;
  private lookMs = 0;

  constructor(
    readonly watched: WatchedPath,
    private readonly list: WatchList,
  ) {
    this.place = watched.data === undefined ? watched.path : locateData(watched.data, list.dataFolders);
    this.size = Object.keys(watched.files).length;
    this.outputs = list.outputs[watched.path] ?? [];
  }

  async begin(): Promise<void> {
    if (this.stamps && !this.isEdited) return;
    const mayBeOwn = !this.stamps && this.watched.label !== undefined && this.list.host !== hostname();
    await this.look();
    if (mayBeOwn && this.differing.size > 0) this.outputs = [EVERYTHING];
    this.suspects = new Set(this.unexplained());
    this.refuse([...this.suspects].filter((name) => this.isEdited || this.isNoOutput(name)));
  }

  isDue(share: number): boolean {
    return this.isFirstTrial || this.suspects.size > 0 || (performance.now() - this.lookedAt) * share > this.lookMs;
  }

  /** After a trial: whether it has to run again. Throws if an input was edited. */
  async check(values: readonly string[]): Promise<boolean> {
    const written = await this.look();
    const { isFirstTrial } = this;
    this.isFirstTrial = false;
    if (this.differing.size === 0 && this.suspects.size === 0) return false;
    // A solver writes a cache only once, so files that appear during the first trial count as its own.
    const wasAdding = isFirstTrial ? [...this.differing] : [...this.suspects].some(this.isNew) ? written : [];
    if (wasAdding.some(this.isNew)) this.learn(ADDS_FILES);
    for (const name of written) {
      if (this.suspects.has(name) && !this.isNew(name) && !this.isNoOutput(name)) this.learn(patternOf(name, values));
    }
    const unexplained = this.unexplained();
    this.refuse(unexplained.filter((name) => this.suspects.has(name) || this.isNoOutput(name)));
    this.suspects = new Set(unexplained);
    return unexplained.length > 0;
  }

  /** Gives the files that were written since the last look. */
  private async look(): Promise<string[]> {
    const [path, { files }] = [this.place, this.watched];
    const startedAt = performance.now();
    const before = this.stamps;
    const now = stampsOf(path, { skips: this.outputs.length > 0 ? matcherOf(this.outputs) : undefined });
    this.stamps = now;
    const written: string[] = [];
    for (const [name, { text }] of now) if (before?.get(name)?.text !== text) written.push(name);
    for (const name of before?.keys() ?? Object.keys(files)) if (!now.has(name)) written.push(name);
    this.lookedAt = performance.now();
    this.lookMs = this.lookedAt - startedAt;
    const listing = before ? undefined : await listingOf(path, now);
    for (const name of written) {
      const stamp = now.get(name);
      const isOwnAddition = this.isNew(name) && this.outputs.includes(ADDS_FILES);
      const hash = !stamp || isOwnAddition ? "" : listing ? (listing[name] ?? "") : await hashOf(name, stamp);
      if (hash === (this.isNew(name) ? "" : files[name])) this.differing.delete(name);
      else this.differing.add(name);
    }
    return written;
  }

  private unexplained(): string[] {
    if (this.differing.size === 0) return [];
    const { writer, otherWriters } = this.list;
    const seen = rememberedOutputs([writer, ...otherWriters])[this.watched.path] ?? [];
    this.outputs = [...new Set([...this.outputs, ...seen])];
    const isOutput = matcherOf(this.outputs);
    const addsFiles = this.outputs.includes(ADDS_FILES);
    for (const name of this.differing)
      if (isOutput(name) || (addsFiles && this.isNew(name))) this.differing.delete(name);
    return [...this.differing];
  }

  private learn(pattern: string): void {
    if (this.outputs.includes(pattern)) return;
    this.outputs = [...this.outputs, pattern];
    rememberOutputs(this.list.writer, { [this.watched.path]: [pattern] });
  }

  private refuse([name]: string[]): void {
    this.isEdited = name !== undefined;
    if (name === undefined) return;
    const copy = this.place === this.watched.path ? "" : `; its copy is at ${this.place}`;
    throw new ServiceError(`${describeFile(this.watched, name)} ${CHANGED}${copy}`);
  }

  private readonly isNew = (name: string): boolean => !Object.hasOwn(this.watched.files, name);

  /** Code is never an output, even if a slow build writes it twice. In `data:`, only new files can be outputs. */
  private isNoOutput(name: string): boolean {
    if (this.watched.data !== undefined) {
      return !this.isNew(name) || (this.stamps?.get(name)?.changedAt ?? Infinity) < this.list.since;
    }
    return this.watched.role === "program" || (!this.isNew(name) && isCode(name || this.watched.path));
  }
}
