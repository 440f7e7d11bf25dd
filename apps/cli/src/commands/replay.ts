import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { tell } from "../terminal/tell.ts";
import { type ScheduleFlags, writeSchedule } from "../terminal/write-schedule.ts";

export default async function replay(trial: number, flags: BackendFlags & ScheduleFlags): Promise<void> {
  const schedule = await (await backendFor(flags)).replay(trial);
  tell(
    `trial ${trial} ${schedule.regenerated ? "ran again and gave its stored value" : "is shown from its stored schedule"}`,
  );
  await writeSchedule(schedule, flags);
}
