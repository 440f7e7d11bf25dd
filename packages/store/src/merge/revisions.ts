// Copies an input's revision with all that belongs to it, as a new one or into the target's that stands for it.
import type { AttemptMerge } from "./attempts.ts";
import { bareToken, isAdaptive, type RevisionFacts } from "./facts.ts";
import { type Copying, idIn, type Transfer } from "./transfer.ts";

/** Makes one record of two that were kept for the same solver entry. The library owns their shape. */
export type JoinEvidence = (earlier: unknown, later: unknown, areShards: boolean) => unknown;

/**
 * The tables of a revision that need no rules of their own. Where both sides have a row, it is taken from the side whose
 * plan is kept, or from the side whose search got further.
 */
export const PLAIN_TABLES = {
  revision_entries: "plan",
  revision_instances: "plan",
  revision_sources: "plan",
  kept_configurations: "plan",
  requests: "history",
  searches: "history",
  search_turns: "history",
} as const;

export class RevisionCopier {
  constructor(
    private readonly transfer: Transfer,
    private readonly attempts: AttemptMerge,
    private readonly joinEvidence: JoinEvidence,
  ) {}

  /** Gives the new revision's id. Its number is negative, until its sweep's revisions are put in order. */
  add(source: RevisionFacts, sweep: number): number {
    const { transfer } = this;
    const id = transfer.lastId("revisions") + 1;
    transfer.copy("revisions", {
      changed: {
        id: String(id),
        sweep: String(sweep),
        number: String(-id),
        // `pinned_attempts` says which attempts it had, so it has no failures left to disregard.
        began_after: String(transfer.lastId("attempts")),
        retries: "0",
        closed_after: this.closedAfter("s"),
      },
      rest: `WHERE id = ${source.id}`,
    });
    this.copyRows(source, id, { plan: true, history: true }, false);
    return id;
  }

  /** Unless the target's is its own, the older of the two gives the plan, so that the order of merging does not matter. */
  join(source: RevisionFacts, target: RevisionFacts): void {
    const { transfer } = this;
    const plan = !target.isOwn && source.createdAt < target.createdAt;
    const lead = isAdaptive(source.strategy) ? this.lengthOf(source) - this.lengthOf(target) : undefined;
    const history = lead !== undefined && (lead > 0 || (lead === 0 && plan));
    const ofPlan = plan ? ["plan", "definition", "version", "created_at"] : [];
    // A search that counts work only guesses how many trials it will take, until it ends.
    const planned = lead ? `${lead > 0 ? "s" : "t"}.planned` : "max(s.planned, t.planned)";
    transfer.run(`UPDATE main.revisions AS t SET ${ofPlan.map((name) => `${name} = s.${name}, `).join("")}
        planned = ${planned}, declared = coalesce(t.declared, s.declared),
        confirmed_early = max(s.confirmed_early, t.confirmed_early),
        closed_after = coalesce(t.closed_after, ${this.closedAfter("s")})
      FROM source.revisions AS s WHERE s.id = ${source.id} AND t.id = ${target.id}`);
    this.copyRows(source, target.id, { plan, history }, source.isShare && target.isShare);
  }

  /** How far a search has got. */
  private lengthOf({ side, id, isFinished }: RevisionFacts): number {
    return this.transfer.number(`SELECT ${Number(isFinished)}
      + (SELECT count(*) FROM ${side}.requests WHERE revision = ${id} AND stage = 'search')
      + (SELECT count(*) + count(cut_attempt) FROM ${side}.search_turns WHERE revision = ${id})`);
  }

  private closedAfter(revision: string): string {
    const last = `SELECT coalesce(max(${this.attempts.idOf("a.id")}), 0) FROM source.attempts AS a`;
    return `iif(${revision}.closed_after IS NULL, NULL, (${last} WHERE a.id <= ${revision}.closed_after))`;
  }

  /** `leads` says whether the source's rows replace the target's. */
  private copyRows(source: RevisionFacts, id: number, leads: Record<"plan" | "history", boolean>, areShards: boolean) {
    const { transfer, attempts } = this;
    const instance = idIn("instances", "s.instance");
    const configuration = idIn("configurations", "s.configuration");
    const ids = {
      revision: String(id),
      instance,
      configuration,
      attempt: attempts.idOf("s.attempt"),
      cut_attempt: `iif(s.cut_attempt IS NULL, NULL, ${attempts.idOf("s.cut_attempt")})`,
    };
    const copy = (table: string, or: Copying["or"], condition = "1", changed = {}): number =>
      transfer.copy(table, {
        changed: { ...ids, ...changed },
        or,
        rest: `WHERE revision = ${source.id} AND ${condition}`,
      });

    for (const [table, part] of Object.entries(PLAIN_TABLES)) copy(table, leads[part] ? "REPLACE" : "IGNORE");
    copy(
      "best_solutions",
      "REPLACE",
      `NOT EXISTS (SELECT 1 FROM main.best_solutions WHERE revision = ${id} AND instance = ${instance} AND cost <= s.cost)`,
    );
    // What matters of `saved_after` is which attempts at the checkpoint's own trial came later.
    const savedAfter = `coalesce((SELECT min(${attempts.idOf("a.id")}) - 1 FROM source.attempts AS a
      WHERE a.instance = s.instance AND a.configuration = s.configuration AND a.seed = s.seed AND a.id > s.saved_after),
      ${transfer.lastId("attempts")})`;
    copy(
      "checkpoints",
      "REPLACE",
      `NOT EXISTS (SELECT 1 FROM main.checkpoints
        WHERE configuration = ${configuration} AND instance = ${instance} AND seed = s.seed AND step >= s.step)`,
      { saved_after: savedAfter },
    );
    // Evidence is joined only if the source brings new runs. Otherwise, merging it again would bring back a doubt about
    // reuse that the user has settled since.
    if (this.copyRuns(source.id, id)) this.joinEvidenceOf(source.id, id, areShards);
    copy("entry_evidence", "IGNORE");
  }

  /** Gives whether the source knew of anything that the target did not. */
  private copyRuns(source: number, id: number): boolean {
    const { transfer } = this;
    const before = transfer.number(`SELECT max(id) FROM main.runs WHERE revision = ${id}`);
    const isSameRun = `t.revision = ${id} AND ${bareToken("t")} = ${bareToken("s")}`;
    const updated = transfer.run(`UPDATE main.runs AS t
      SET state = s.state, updated_at = s.updated_at, progress = s.progress, counted_through = NULL
      FROM source.runs AS s WHERE s.revision = ${source} AND ${isSameRun} AND s.updated_at > t.updated_at`);
    // When two copies of a sweep went separate ways, both keep the runs from before, under tokens of their own.
    const isTaken = "EXISTS (SELECT 1 FROM main.runs AS t WHERE t.token = s.token)";
    const added = transfer.copy("runs", {
      changed: {
        id: `iif(${isTaken}, s.id + (SELECT last FROM temp.last_run), ${idIn("runs", "s.id")})`,
        token: `iif(${isTaken}, ${bareToken("s")} || ' ${id}', s.token)`,
        revision: String(id),
        counted_through: "NULL",
      },
      rest: `WHERE revision = ${source} AND NOT EXISTS (SELECT 1 FROM main.runs AS t WHERE ${isSameRun})`,
    });
    if (added > 0 && before > 0) this.keepLatestRun(id, before);
    return added + updated > 0;
  }

  /** A revision's state is that of its run with the highest id. A shard, or a run that got less far, must not take over. */
  private keepLatestRun(revision: number, before: number): void {
    const { transfer } = this;
    const added = `(SELECT max(id) FROM main.runs WHERE revision = ${revision})`;
    const furthest = transfer.number(`SELECT id FROM main.runs WHERE id IN (${before}, ${added}) AND shard IS NULL
      ORDER BY state = 'finished' DESC, updated_at DESC LIMIT 1`);
    if (furthest !== before) return;
    // Ids up to the last in `runs_ids` are kept for the input's other runs.
    const reserved = transfer.number("SELECT max(id) + (SELECT last FROM temp.last_run) FROM source.runs");
    const id = Math.max(reserved, transfer.lastId("runs")) + 1;
    transfer.run(`UPDATE main.runs SET id = ${id} WHERE id = ${before}`);
    transfer.run(`UPDATE main.sqlite_sequence SET seq = ${id} WHERE name = 'runs'`);
    transfer.run(`UPDATE main.attempts SET run = ${id} WHERE run = ${before}`);
  }

  private joinEvidenceOf(source: number, id: number, areShards: boolean): void {
    const pairs = this.transfer.all<{ position: number; theirs: string; ours: string; isLater: number; at: number }>(
      `SELECT position, s.evidence AS theirs, t.evidence AS ours, s.recorded_at > t.recorded_at AS isLater,
        max(s.recorded_at, t.recorded_at) AS at
      FROM source.entry_evidence AS s JOIN main.entry_evidence AS t USING (position)
      WHERE s.revision = ${source} AND t.revision = ${id}`,
    );
    for (const { position, theirs, ours, isLater, at } of pairs) {
      const [earlier, later] = (isLater ? [ours, theirs] : [theirs, ours]).map((text) => JSON.parse(text) as unknown);
      const joined = JSON.stringify(this.joinEvidence(earlier, later, areShards));
      this.transfer.run(
        `UPDATE main.entry_evidence SET evidence = ?, recorded_at = ? WHERE revision = ${id} AND position = ${position}`,
        joined,
        at,
      );
    }
  }
}
