import { confirmSweep } from "@sweeplab/library";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";

export default function confirm(sweep: string, flags: RunFlags): Promise<void> {
  return followRun((options) => confirmSweep(sweep, options), flags);
}
