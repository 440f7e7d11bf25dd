import { type ReadOptions, replayTrial } from "@sweeplab/library";
import { tell } from "../terminal/tell.ts";
import { type ScheduleFlags, writeSchedule } from "../terminal/write-schedule.ts";

export default async function replay(trial: number, flags: ReadOptions & ScheduleFlags): Promise<void> {
  const schedule = await replayTrial(trial, flags);
  tell(
    `trial ${trial} ${schedule.regenerated ? "ran again and gave its stored value" : "is shown from its stored schedule"}`,
  );
  await writeSchedule(schedule, flags);
}
