import { followRun, type RunFlags } from "../terminal/follow-run.ts";

export default async function confirm(sweep: string, flags: RunFlags): Promise<void> {
  await followRun((backend, options) => backend.confirm(sweep, options), flags);
}
