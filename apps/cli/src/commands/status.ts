import { setTimeout } from "node:timers/promises";
import { type ReadOptions, sweepStatus } from "@sweeplab/library";
import { describeStatus } from "../terminal/status.ts";
import { print } from "../terminal/tell.ts";

export default async function status(
  sweep: string | undefined,
  flags: ReadOptions & { watch?: boolean; json?: boolean },
): Promise<void> {
  for (;;) {
    const statuses = await sweepStatus(sweep, flags);
    if (flags.watch && !flags.json) console.clear();
    print(flags.json ? JSON.stringify(statuses) : statuses.map(describeStatus).join("\n") || "no sweep has run yet");
    if (!flags.watch || statuses.every(({ state }) => state !== "running")) return;
    await setTimeout(1000);
  }
}
