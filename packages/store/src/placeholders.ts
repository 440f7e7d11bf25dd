import { type Placeholder, sql } from "drizzle-orm";

/** Values for a prepared insert: each named column takes the placeholder of its own name. */
export function placeholders<const Name extends string>(names: readonly Name[]): Record<Name, Placeholder> {
  return Object.fromEntries(names.map((name: string) => [name, sql.placeholder(name)])) as Record<
    Name,
    Placeholder<string>
  >;
}
