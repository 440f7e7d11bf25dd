import { backendFor } from "../backends/backend.ts";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";

export default async function confirm(sweep: string, flags: RunFlags): Promise<void> {
  const backend = await backendFor(flags);
  await followRun((options) => backend.confirm(sweep, options), flags);
}
