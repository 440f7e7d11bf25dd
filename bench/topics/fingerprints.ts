import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listingOf } from "../../apps/library/src/reuse/files/fingerprints.ts";
import { stampsOf } from "../../apps/library/src/reuse/files/stamps.ts";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { cpuSeconds, wallSeconds } from "../support/stopwatch.ts";

const TOTAL_BYTES = 10e9;
const FILES = 10_000;
const REPEATS = 5;

/** The files are sparse, so that they need no disk. That speeds up only the first reading. */
export default function measure(): Promise<Figure[]> {
  return inTemporaryFolder(async (folder) => {
    process.env.XDG_CACHE_HOME = join(folder, "cache");
    const data = join(folder, "data");
    for (let index = 0; index < FILES; index++) {
      const file = join(data, String(index % 100), `${index}.bin`);
      mkdirSync(join(file, ".."), { recursive: true });
      writeFileSync(file, String(index));
      truncateSync(file, TOTAL_BYTES / FILES);
    }
    const fingerprint = (): Promise<unknown> => listingOf(data, stampsOf(data));
    const first = await cpuSeconds(fingerprint);
    const samples: number[] = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) samples.push(await wallSeconds(fingerprint));
    const name = `Fingerprinting an unchanged 10 GB folder of ${FILES} files`;
    return [
      { name, samples, unit: "s", target: { atMost: 1 }, detail: `the first time took ${rounded(first)} CPU-seconds` },
    ];
  });
}
