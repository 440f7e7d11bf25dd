import { eq } from "drizzle-orm";
import { metricSlots, SLOT_COLUMNS, type SlotColumn } from "./schema/index.ts";
import type { Store } from "./store.ts";

/** By name, the columns of those metrics of a problem that have one. */
export function metricSlotsOf(store: Store, problem: string): Map<string, SlotColumn> {
  const rows = store.db.select().from(metricSlots).where(eq(metricSlots.problem, problem)).all();
  return new Map(rows.map(({ name, slot }) => [name, SLOT_COLUMNS[slot]!]));
}
