// An attempt is a fact, so every one is kept. Only one that both databases got from the same run is stored once.
import { ATTEMPT_TABLES } from "../owned-tables.ts";
import { IS_IRREGULAR } from "../schema/index.ts";
import { idIn, type Transfer } from "./transfer.ts";

const IS_SAME_ATTEMPT = `s.finished_at = t.finished_at AND s.seconds = t.seconds AND s.status = t.status
  AND s.value IS t.value AND s.steps IS t.steps`;

/** A pruned attempt has no result to differ in. */
const DIFFERS = `'pruned' NOT IN (s.status, t.status)
  AND (s.status <> t.status OR s.value IS NOT t.value OR s.other_values IS NOT t.other_values)`;

const isAtTrial = (a: string, b: string): string =>
  `${a}.instance = ${b}.instance AND ${a}.configuration = ${b}.configuration AND ${a}.seed = ${b}.seed`;

/** Compares the source's attempts with the target's when it is made, and copies them later. */
export class AttemptMerge {
  /** A new attempt's id is the source's plus this, so attempts keep their order. */
  private readonly offset: number;

  /** The target had no configuration beyond `lastConfiguration` before this input. */
  constructor(
    private readonly transfer: Transfer,
    lastConfiguration: number,
  ) {
    this.offset = transfer.lastId("attempts");
    // Each pair of a source's and a target's attempt at one trial.
    transfer.create(
      "met",
      "(source INTEGER, target INTEGER, is_same, differs, PRIMARY KEY (source, target)) WITHOUT ROWID",
    );
    transfer.run(`INSERT INTO temp.met SELECT s.id, t.id, ${IS_SAME_ATTEMPT}, ${DIFFERS}
      FROM temp.instances_ids AS i
      CROSS JOIN source.attempts AS s INDEXED BY attempts_by_trial ON s.instance = i.source
      CROSS JOIN temp.configurations_ids AS c ON c.source = s.configuration AND c.target <= ${lastConfiguration}
      CROSS JOIN main.attempts AS t ON t.instance = i.target AND t.configuration = c.target AND t.seed = s.seed`);
    // The source's trials that will have several attempts, by their ids on both sides.
    transfer.create(
      "contested",
      `(instance INTEGER, configuration INTEGER, seed INTEGER, source_instance INTEGER, source_configuration INTEGER,
        PRIMARY KEY (instance, configuration, seed)) WITHOUT ROWID`,
    );
    transfer.run(`INSERT OR IGNORE INTO temp.contested
      SELECT ${idIn("instances", "s.instance")}, ${idIn("configurations", "s.configuration")}, seed, instance, configuration
      FROM source.attempts AS s WHERE id IN (SELECT source FROM temp.met WHERE NOT is_same
        UNION ALL SELECT id FROM source.attempts INDEXED BY attempts_irregular WHERE ${IS_IRREGULAR} AND superseded <> 0)`);
  }

  /** SQL for the target's id of the source's attempt `id`. NULL stays NULL. */
  idOf(id: string): string {
    return `coalesce((SELECT target FROM temp.met WHERE source = ${id} AND is_same), ${id} + ${this.offset})`;
  }

  /** Gives how many attempts it added, and how many the target had already. */
  copy(): { added: number; present: number } {
    const { transfer, offset } = this;
    const isMet = "s.id IN (SELECT source FROM temp.met)";
    const added = transfer.copy("attempts", {
      changed: {
        id: `s.id + ${offset}`,
        instance: "i.target",
        configuration: "c.target",
        superseded: `iif(s.superseded <> 0 OR ${isMet}, s.id + ${offset}, 0)`,
        is_repeat: `iif(${isMet}, 1, s.is_repeat)`,
        worker: `coalesce(${idIn("workers", "s.worker")}, 0)`,
        run: `coalesce(${idIn("runs", "s.run")}, 0)`,
      },
      // The joins also leave out the placeholder rows of removal.ts.
      rest: `NOT INDEXED CROSS JOIN temp.instances_ids AS i ON i.source = s.instance
        CROSS JOIN temp.configurations_ids AS c ON c.source = s.configuration
        WHERE NOT EXISTS (SELECT 1 FROM temp.met WHERE source = s.id AND is_same)`,
    });
    this.markLatest();
    for (const table of ATTEMPT_TABLES) {
      transfer.copy(table, { changed: { id: "NULL", attempt: this.idOf("s.attempt") }, or: "IGNORE" });
    }
    return { added, present: transfer.number("SELECT count(*) FROM temp.met WHERE is_same") };
  }

  /** SQL for the trials at which each side had a result that the other lacked, and the two differ. Use it after `copy`. */
  get differingTrials(): string {
    return `SELECT instance, configuration, seed FROM main.attempts WHERE id IN (
      SELECT target FROM temp.met WHERE differs
        AND source NOT IN (SELECT source FROM temp.met WHERE is_same)
        AND target NOT IN (SELECT target FROM temp.met WHERE is_same))`;
  }

  /** Only a trial's last attempt may have `superseded` at 0. */
  private markLatest(): void {
    const latest = `(SELECT max(id) FROM main.attempts AS other WHERE ${isAtTrial("other", "t")})`;
    const contested = `SELECT a.id FROM temp.contested AS t CROSS JOIN main.attempts AS a ON ${isAtTrial("a", "t")}`;
    this.transfer.run(`UPDATE main.attempts SET superseded = id
      WHERE id IN (${contested} WHERE a.superseded = 0 AND a.id < ${latest})`);
    this.transfer.run(`UPDATE main.attempts SET superseded = 0
      WHERE id IN (${contested} WHERE a.id > ${this.offset} AND a.id = ${latest})`);
  }
}
