import type { NewTotal } from "@sweeplab/library";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";
import { tell } from "../terminal/tell.ts";

export default async function extend(sweep: string, flags: RunFlags & NewTotal): Promise<void> {
  await followRun((backend, options) => backend.extend(sweep, options), flags);
  const key = (["trials", "spend", "seeds"] as const).find((one) => flags[one] !== undefined)!;
  tell(`to carry on from its sweep file, write ${key}: ${flags[key]} there too`);
}
