import { integer } from "drizzle-orm/sqlite-core";

/** A key that is never given out again, even after its row has been deleted. */
export const lastingId = () => integer().primaryKey({ autoIncrement: true });
