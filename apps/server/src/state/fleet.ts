import type { SweepStatus } from "@sweeplab/library";
import type { Presence } from "@sweeplab/queue";
import type { Fleet } from "../schemas.ts";

type Worker = Fleet["workers"][number];

/** Joins the workers on the service's queue with what each running sweep has recorded about its own. */
export function fleetOf(present: Presence[], sweeps: SweepStatus[]): Pick<Fleet, "workers" | "pendingWorkers"> {
  const workers = new Map<string, Worker>();
  for (const presence of present) {
    workers.set(presence.name, idle(presence, presence.gpus?.ids, presence.gpus?.lockedElsewhere));
  }
  for (const { name: sweep, workers: assigned, running } of sweeps) {
    const live = new Map(running.map((one) => [one.trial, one]));
    for (const status of assigned.filter(({ connected }) => connected)) {
      const worker = workers.get(status.name) ?? idle(status, status.gpus);
      workers.set(status.name, worker);
      worker.rate += status.rate;
      if (status.refusal) worker.refusals.push({ sweep, reason: status.refusal });
      else worker.sweeps.push(sweep);
      for (const { gpus = [], ...held } of status.trials ?? []) {
        const { step = null, steps = null, seconds = held.seconds } = live.get(held.trial) ?? {};
        worker.trials.push({ sweep, ...held, seconds, gpus, step, steps, isLive: live.has(held.trial) });
      }
    }
  }
  for (const { trials } of workers.values()) trials.sort((a, b) => b.seconds - a.seconds);
  return {
    workers: [...workers.values()].sort((a, b) => a.name.localeCompare(b.name)),
    pendingWorkers: sweeps.flatMap(({ name, pendingWorkers = [] }) =>
      pendingWorkers.map((pending) => ({ sweep: name, ...pending })),
    ),
  };
}

function idle(
  { name, host, cores, version, label }: Pick<Worker, "name" | "host" | "cores" | "version" | "label">,
  ids: string[] = [],
  usedElsewhere: string[] = [],
): Worker {
  const gpus = ids.map((id) => ({ id, usedElsewhere: usedElsewhere.includes(id) }));
  return { name, host, cores, version, label, gpus, rate: 0, sweeps: [], refusals: [], trials: [] };
}
