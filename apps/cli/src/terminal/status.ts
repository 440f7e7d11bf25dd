import type { SweepStatus } from "@sweeplab/library";
import {
  describePredictor,
  describeProgress,
  describeStep,
  duration,
  rateOf,
  whole,
} from "@sweeplab/reporter/progress";
import { textTable } from "@sweeplab/reporter/text";
import { AFTER_SHARD, describeShards } from "./shards.ts";

const RUNNING_SHOWN = 20;

const indented = (text: string): string => text.replace(/^/gm, "  ");

export function describeStatus(status: SweepStatus): string {
  const { name, revision, state, obstacles, givenUp, workers, running, overlong, failures, postponed } = status;
  const details = [
    ...(postponed > 0 && !status.shard
      ? [`${whole(postponed)} left for a later run; run the sweep file again to go on`]
      : []),
    ...describeNextStep(status),
    ...obstacles,
    ...givenUp,
    ...overlong.map(({ trial, worker, seconds }) => `overlong: ${trial} has run for ${duration(seconds)} on ${worker}`),
    ...(workers.length > 0 ? [describeWorkers(workers)] : []),
    ...(status.pendingWorkers ?? []).map(({ label, reason }) => `pending: ${label}: ${reason}`),
    ...(running.length > 0 ? [describeRunning(running)] : []),
    ...(failures.length > 0 ? [describeFailures(failures)] : []),
  ];
  return [`${name} (revision ${revision}): ${state}, ${describeProgress(status)}`, ...details.map(indented)].join("\n");
}

function describeNextStep({ shard, shards, state, done, planned }: SweepStatus): string[] {
  if (shards) return [describeShards(shards, { done, planned })];
  if (!shard || state === "running") return [];
  return [state === "finished" ? AFTER_SHARD : `run the sweep file with --shard ${shard} again to go on`];
}

function describeWorkers(workers: SweepStatus["workers"]): string {
  const titles = ["worker", "host", "cores", "version", "rate", "last seen"];
  return textTable(
    titles.map((title) => ({ title, numeric: title === "cores" || title === "rate" })),
    workers.map(({ name, host, cores, version, label, rate, lastSeen, connected, refusal }) => {
      const seen = `${Math.max(0, Math.round((Date.now() - lastSeen) / 1000))}s ago`;
      const note = connected ? (refusal ? " (not serving)" : "") : " (gone)";
      return [name, label ? `${host} (${label})` : host, String(cores), version, rateOf(rate), seen + note];
    }),
  );
}

function describeRunning(running: SweepStatus["running"]): string {
  const lines = running.slice(0, RUNNING_SHOWN).map((one) => {
    const facts = [describeStep(one), `${duration(one.seconds)} on ${one.worker}`].filter(Boolean);
    return `${one.trial}  ${one.description}: ${facts.join(", ")}${one.lastLine ? `\n  > ${one.lastLine}` : ""}`;
  });
  if (running.length > RUNNING_SHOWN) lines.push(`${whole(running.length - RUNNING_SHOWN)} more, which --json lists`);
  return `running trials; follow one with: sweeplab logs ${running[0]!.trial} --follow\n${indented(lines.join("\n"))}`;
}

export function describeFailures(failures: SweepStatus["failures"]): string {
  const lines = failures.map(
    ({ solver, cause, trials, trial, predictor }) =>
      `${whole(trials)} × ${solver}: ${cause} (such as trial ${trial})${predictor ? `\n  ${describePredictor(predictor)}` : ""}`,
  );
  return `failures by cause; the error column of results has each in full, and sweeplab logs TRIAL its output:\n${indented(lines.join("\n"))}`;
}
