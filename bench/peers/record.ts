// Records the runs that peers/curves lacks, and can be stopped at any time. Its arguments, if any, are regular
// expressions that pick among the lines "CONTEST PEER TASK".
import { SEEDS } from "../support/contests/contest.ts";
import { CONTESTS } from "../support/contests/contests.ts";
import { RecordedRuns } from "../support/contests/curves.ts";

const patterns = process.argv.slice(2).map((pattern) => new RegExp(pattern));
const jobs = CONTESTS.flatMap((contest) =>
  Object.entries(contest.peers).flatMap(([peer, entrant]) => {
    const recorded = new RecordedRuns(contest.name, peer, entrant.settings);
    return contest.tasks().map((task) => ({ line: `${contest.name} ${peer} ${task}`, entrant, recorded, task }));
  }),
).filter(({ line }) => patterns.length === 0 || patterns.some((pattern) => pattern.test(line)));

// Seed by seed, so that a recording that was stopped early treats all tasks and peers alike.
const missing = SEEDS.flatMap((seed) =>
  jobs.flatMap((job) => (job.recorded.find(job.task, seed) ? [] : [{ ...job, seed }])),
);

for (const [index, { line, entrant, recorded, task, seed }] of missing.entries()) {
  const { version, ...run } = await entrant.record(task, seed);
  recorded.add(version, { task, seed, ...run });
  console.log(`${index + 1} of ${missing.length}: ${line}, seed ${seed}`);
}
