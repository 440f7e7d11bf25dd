import { type ReadOptions, writeQuery } from "@sweeplab/library";
import type { RowFormat } from "@sweeplab/reporter";

export default function query(sql: string, flags: ReadOptions & { format: RowFormat }): Promise<void> {
  return writeQuery(sql, process.stdout, flags);
}
