import type { Figure } from "../../figure.ts";
import { inTemporaryFolder } from "../command.ts";
import { apiUses } from "./api.ts";
import { commandUses } from "./commands.ts";
import { type Growth, worstOf } from "./growth.ts";
import { libraryUses } from "./library.ts";
import { type Use, type Uses, writeWorkload } from "./workload.ts";

/** Less CPU time than this is mostly the compiler's and the collector's. */
const NOISE_SECONDS = 0.03;

function usesAt(scale: number): Promise<Record<string, Uses>> {
  return inTemporaryFolder(async (folder) => {
    writeWorkload(folder, scale);
    return { commands: commandUses(folder), library: await libraryUses(folder), API: await apiUses(folder, scale) };
  });
}

/** The commands, the library and the HTTP API, on one database. */
export async function productGrowth(): Promise<Figure[]> {
  const [usual, large] = [await usesAt(1), await usesAt(10)];
  return Object.entries(usual).flatMap(([way, uses]) => {
    const casesOf = (key: keyof Use): Growth[] =>
      [...uses].flatMap(([name, use]) =>
        use[key] === undefined ? [] : { name, usual: use[key], large: large[way]!.get(name)![key]! },
      );
    const memory = casesOf("megabytes");
    return [
      ...worstOf(`${way}, time`, casesOf("seconds"), "s", NOISE_SECONDS),
      ...(memory.length > 0 ? worstOf(`${way}, memory`, memory, "MB") : []),
    ];
  });
}
