import type { NewTotal } from "@sweeplab/library";
import { backendFor } from "../backends/backend.ts";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";
import { tell } from "../terminal/tell.ts";

export default async function extend(sweep: string, flags: RunFlags & NewTotal): Promise<void> {
  const backend = await backendFor(flags);
  await followRun((options) => backend.extend(sweep, options), flags);
  const key = (["trials", "spend", "seeds"] as const).find((one) => flags[one] !== undefined)!;
  tell(`to carry on from its sweep file, write ${key}: ${flags[key]} there too`);
}
