// Decides which of the target's sweeps, if any, an input's sweep is.

import { byAge, isAdaptive, type RevisionFacts, type SweepFacts } from "./facts.ts";
import type { Pins } from "./pins.ts";
import { idIn, type Transfer } from "./transfer.ts";

export interface Match {
  target: SweepFacts;
  /** The target's revision for each of the source's that it has. */
  pairs: Map<RevisionFacts, RevisionFacts>;
}

/** Whether both go back to one revision, by way of a copy or an earlier merge. */
function haveOneOrigin(a: RevisionFacts, b: RevisionFacts): boolean {
  if (a.planKey !== b.planKey) return false;
  const tokens = new Set(b.tokens);
  return a.createdAt === b.createdAt || a.tokens.some((token) => tokens.has(token));
}

/** Whether `whole` has taken in every run of the shards in `share`, and so has chosen among their results already. */
function includesShare(whole: RevisionFacts, share: RevisionFacts): boolean {
  const tokens = new Set(whole.tokens);
  return share.isShare && share.tokens.every((token) => tokens.has(token));
}

export class Matcher {
  constructor(
    private readonly transfer: Transfer,
    private readonly pins: Pins,
  ) {}

  /** A sweep with a common origin comes before one that only has the name, and shards go to other shards first. */
  match(source: SweepFacts, targets: readonly SweepFacts[]): Match | undefined {
    const isRelated = ({ revisions }: SweepFacts): boolean =>
      revisions.some((one) => source.revisions.some((other) => haveOneOrigin(other, one)));
    const isAlike = ({ latest }: SweepFacts): number => Number(latest.planKey === source.latest.planKey);
    const areShares = ({ latest }: SweepFacts): number => Number(latest.isShare && source.latest.isShare);
    const ordered = targets.toSorted(
      (a, b) =>
        isAlike(b) - isAlike(a) ||
        areShares(b) - areShares(a) ||
        Number(b.isOwn) - Number(a.isOwn) ||
        byAge(a.latest, b.latest),
    );
    const namesakes = ordered.filter(({ wantedName }) => wantedName === source.wantedName);
    for (const target of new Set([...namesakes.filter(isRelated), ...ordered.filter(isRelated), ...namesakes])) {
      const pairs = this.pair(source, target);
      if (pairs) return { target, pairs };
    }
    return undefined;
  }

  /**
   * Two sweeps are one if their latest revisions can be joined, if one is a copy of the other that went further, or if
   * one is a shard of any revision of the other.
   */
  private pair(source: SweepFacts, target: SweepFacts): Match["pairs"] | undefined {
    const pairs: Match["pairs"] = new Map();
    const isPaired = (one: RevisionFacts): boolean => pairs.has(one) || [...pairs.values()].includes(one);
    const pairAny = (sources: RevisionFacts[], targets: RevisionFacts[]): void => {
      for (const one of sources.toReversed()) {
        const other = isPaired(one) ? undefined : targets.findLast((it) => !isPaired(it) && this.canJoin(one, it));
        if (other) pairs.set(one, other);
      }
    };
    for (const one of source.revisions) {
      const copies = target.revisions.filter((other) => !isPaired(other) && haveOneOrigin(one, other));
      pairAny([one], copies);
      if (copies.length > 0 && !isPaired(one)) return undefined;
    }
    const isOneSweep = (): boolean => isPaired(source.latest) || isPaired(target.latest);
    pairAny([source.latest], [target.latest]);
    if (!isOneSweep() && source.latest.isShare) pairAny([source.latest], target.revisions);
    if (!isOneSweep() && target.latest.isShare) pairAny(source.revisions, [target.latest]);
    if (!isOneSweep()) return undefined;
    pairAny(source.revisions.slice(0, -1), target.revisions.slice(0, -1));
    return pairs;
  }

  /**
   * Whether one revision can stand for both. Shards that overlap may differ in their results, and still belong together.
   * Any other run has to agree with them, or its results would replace theirs.
   */
  private canJoin(source: RevisionFacts, target: RevisionFacts): boolean {
    if (source.planKey !== target.planKey || !this.haveAskedAlike(source, target)) return false;
    if ((source.isShare && target.isShare) || includesShare(source, target) || includesShare(target, source))
      return true;
    const [early, other] = source.isConfirmedEarly ? [source, target] : [target, source];
    if (early.isConfirmedEarly && !other.isConfirmedEarly && other.isFinished) return false;
    return !this.pins.differ(source, target);
  }

  /** Finalists and a search's trials were chosen from results, so one side's choices have to include the other's. */
  private haveAskedAlike(source: RevisionFacts, target: RevisionFacts): boolean {
    const isNested = (table: string, filter: string, columns: string[]): boolean => {
      const rowsOf = ({ side, id }: RevisionFacts): string => {
        const own = side === "source" ? idIn("configurations", "configuration") : "configuration";
        const list = columns.map((name) => (name === "configuration" ? own : `"${name}"`));
        return `SELECT ${list} FROM ${side}.${table} WHERE revision = ${id} AND ${filter}`;
      };
      const isWithin = (a: RevisionFacts, b: RevisionFacts): boolean =>
        this.transfer.number(`SELECT 1 FROM (${rowsOf(a)} EXCEPT ${rowsOf(b)}) LIMIT 1`) === 0;
      return isWithin(source, target) || isWithin(target, source);
    };
    const box = ["entry", "configuration", "first_instance", "last_instance", "first_seed", "last_seed"];
    if (!isNested("requests", "stage = 'confirm'", box)) return false;
    if (source.strategy === "grid") return true;
    if (!isNested("searches", "1", ["entry", "budget", "strategy_version", "adopted"])) return false;
    if (!isAdaptive(source.strategy)) {
      // Unless it continues an earlier search, a random sample follows from the plan, and any parts of it fit together.
      const isFresh = ({ side, id }: RevisionFacts): boolean =>
        this.transfer.number(`SELECT max(adopted) IS 0 FROM ${side}.searches WHERE revision = ${id}`) === 1;
      return (isFresh(source) && isFresh(target)) || isNested("requests", "stage = 'search'", [...box, "position"]);
    }
    return (
      isNested("searches", "1", ["entry", "budget", "hints"]) &&
      isNested("requests", "stage = 'search'", [...box, "position", "heard"]) &&
      isNested("search_turns", "1", ["entry", "budget", "turn", "position", "heard", "limit"])
    );
  }
}
