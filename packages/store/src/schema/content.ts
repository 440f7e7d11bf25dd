// What every sweep shares, each stored once by its hash.
import { blob, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { lastingId } from "./ids.ts";

/** One row. */
export const identity = sqliteTable("identity", {
  id: text().primaryKey(),
  /** The math fingerprint of the hosts whose results this database holds. */
  fingerprint: text().notNull(),
});

/** Instances and users' solver files, by the hash of their content. */
export const blobs = sqliteTable("blobs", {
  hash: text().primaryKey(),
  content: blob({ mode: "buffer" }).notNull(),
});

export const instances = sqliteTable("instances", {
  id: lastingId(),
  hash: text()
    .notNull()
    .unique()
    .references(() => blobs.hash),
  /** The problem's own numbers that describe it, by name; NULL for none. */
  features: text({ mode: "json" }).$type<Record<string, number>>(),
  lowerBound: real("lower_bound"),
});

export const configurations = sqliteTable("configurations", {
  id: integer().primaryKey(),
  hash: text().notNull().unique(),
  /** JSON, as is `budget`, which is NULL for none. */
  params: text().notNull(),
  budget: text(),
});
