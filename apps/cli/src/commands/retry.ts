import { followRun, type RunFlags } from "../terminal/follow-run.ts";

export default async function retry(sweep: string, flags: RunFlags): Promise<void> {
  await followRun((backend, options) => backend.retry(sweep, options), flags);
}
