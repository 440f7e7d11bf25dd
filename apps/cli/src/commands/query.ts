import type { RowFormat } from "@sweeplab/reporter";
import { type BackendFlags, backendFor } from "../backends/backend.ts";

export default async function query(sql: string, flags: BackendFlags & { format: RowFormat }): Promise<void> {
  await (await backendFor(flags)).query(sql, flags.format, process.stdout);
}
