import { setTimeout } from "node:timers/promises";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { describeStatus } from "../terminal/status.ts";
import { print } from "../terminal/tell.ts";

export default async function status(
  sweep: string | undefined,
  flags: BackendFlags & { watch?: boolean; json?: boolean },
): Promise<void> {
  const backend = await backendFor(flags);
  for (;;) {
    const statuses = await backend.status(sweep);
    if (flags.watch && !flags.json) console.clear();
    print(flags.json ? JSON.stringify(statuses) : statuses.map(describeStatus).join("\n") || "no sweep has run yet");
    if (!flags.watch || statuses.every(({ state }) => state !== "running")) return;
    await setTimeout(1000);
  }
}
