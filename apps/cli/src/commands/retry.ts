import { backendFor } from "../backends/backend.ts";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";

export default async function retry(sweep: string, flags: RunFlags): Promise<void> {
  const backend = await backendFor(flags);
  await followRun((options) => backend.retry(sweep, options), flags);
}
