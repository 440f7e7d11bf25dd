// The SQL plumbing of a merge. The input is attached as `source`, and the target is `main`.
import type { Store } from "../store.ts";

/** Tables whose rows are the same in two databases when this column is. */
const CONTENT_KEYS = { instances: "hash", configurations: "hash", workers: "name", runs: "token" };

type KeyedTable = keyof typeof CONTENT_KEYS;

/** SQL for the target's id of the source's row `id`, once `Transfer.mapIds` has run for that table. */
export const idIn = (table: KeyedTable, id: string): string =>
  `(SELECT target FROM temp.${table}_ids WHERE source = ${id})`;

export interface Copying {
  /** SQL for the columns that do not keep their value. The source's row is `s`. */
  changed?: Record<string, string>;
  /** What follows `FROM source.table AS s`. */
  rest?: string;
  /**
   * What becomes of a row that the target has already. By default there must be none. With FAIL, unlike SQLite's own
   * default, no copy is kept of each changed page to undo the one statement: an error undoes the whole write anyway.
   */
  or?: "FAIL" | "IGNORE" | "REPLACE";
}

/** The copying of one input, inside one write. */
export class Transfer {
  private readonly temporary: string[] = [];

  constructor(readonly target: Store) {}

  /** Gives the number of rows that it changed. */
  run(statement: string, ...values: unknown[]): number {
    return this.target.client.prepare(statement).run(...values).changes;
  }

  number(query: string): number {
    return this.target.client.prepare<[], number>(query).pluck().get() ?? 0;
  }

  all<Row>(query: string): Row[] {
    return this.target.client.prepare<[], Row>(query).all();
  }

  /** Makes a table in `temp`, which lasts until `dropTemporary`. */
  create(name: string, definition: string): void {
    this.run(`CREATE TABLE temp.${name} ${definition}`);
    this.temporary.push(name);
  }

  dropTemporary(): void {
    for (const name of this.temporary.splice(0)) this.run(`DROP TABLE temp.${name}`);
  }

  /** Copies every column that the table has, so that a new one cannot be forgotten. Gives the number of rows. */
  copy(table: string, { changed = {}, rest = "", or = "FAIL" }: Copying = {}): number {
    const columns = this.all<{ name: string }>(`SELECT name FROM pragma_table_info('${table}', 'main')`);
    const values = columns.map(({ name }) => changed[name] ?? `s."${name}"`);
    return this.run(`INSERT OR ${or} INTO main.${table} SELECT ${values} FROM source.${table} AS s ${rest}`);
  }

  /** The highest id that the target has ever given out in a table. */
  lastId(table: string): number {
    return this.number(`SELECT max(coalesce((SELECT max(id) FROM main.${table}), 0),
      coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = '${table}'), 0))`);
  }

  /** Works out what `idIn` gives. Rows that the target lacks keep their order, after the id that this returns. */
  mapIds(table: KeyedTable): number {
    const [key, last] = [CONTENT_KEYS[table], this.lastId(table)];
    this.create(`${table}_ids`, "(source INTEGER PRIMARY KEY, target INTEGER NOT NULL)");
    // In the key's order, the target's index is read from front to back rather than at random.
    this.run(`INSERT INTO temp.${table}_ids SELECT s.id, coalesce(t.id, s.id + ${last})
      FROM source.${table} AS s LEFT JOIN main.${table} AS t USING (${key}) ORDER BY s.${key}`);
    return last;
  }

  /** Adds the rows that the target lacks, and gives the highest id from before. */
  copyByContent(table: Exclude<KeyedTable, "runs">): number {
    const last = this.mapIds(table);
    // Sorting is quicker than following the source's index, which would read its table at random.
    const rest = `NOT INDEXED CROSS JOIN temp.${table}_ids AS ids ON ids.source = s.id AND ids.target > ${last}
      ORDER BY s.${CONTENT_KEYS[table]}`;
    this.copy(table, { changed: { id: "ids.target" }, rest });
    return last;
  }
}
