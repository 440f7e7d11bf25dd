import { counted, describePredictor, describeStep, duration, percentDone, whole } from "@sweeplab/reporter/progress";
import { type SweepDetails, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { type Fact, Facts, Meter, timeLeft } from "../../components/parts.tsx";
import { Cautions } from "../../components/states.tsx";
import { rateText } from "../../format.ts";

const RUNNING_SHOWN = 8;

/** The tab of trials has its own list of those that are running. */
export function Progress({ sweep, listsRunning }: { sweep: SweepDetails; listsRunning: boolean }): JSX.Element {
  const running = listsRunning ? sweep.running : [];
  const { state, done, planned, failed, pruned, ran, rate, workers, obstacles, givenUp, overlong, failures } = sweep;
  const serving = workers.filter(({ connected, refusal }) => connected && !refusal);
  const cores = serving.reduce((sum, worker) => sum + worker.cores, 0);
  const cautions = [
    ...obstacles,
    ...(sweep.pendingWorkers ?? []).map(({ label, reason }) => `Waiting for ${label}: ${reason}`),
    ...givenUp,
    ...overlong.map(({ trial, worker, seconds }) => `${trial} has run for ${duration(seconds)} on ${worker}`),
  ];
  const beside = (main: string, aside: string): JSX.Element => (
    <>
      {main} <small>{aside}</small>
    </>
  );
  const pace: Fact[] = [
    ["Rate", rateText(rate)],
    ["Time left", timeLeft(sweep)],
    ["Workers", beside(whole(serving.length), `with ${counted(cores, "core")}`)],
  ];
  const outcome: Fact[] = [
    ["Missing", whole(planned - done)],
    ["From the latest run", whole(ran)],
    ["Reused", whole(Math.max(0, done - ran))],
  ];
  return (
    <>
      <section class="card stack" aria-label="Progress">
        <Facts
          look="tiles"
          facts={[
            ["Trials", beside(whole(done), `of ${whole(planned)} · ${percentDone(sweep)}`)],
            ["Failed", whole(failed)],
            ...(pruned > 0 ? [["Pruned", whole(pruned)] satisfies Fact] : []),
            ...(state === "running" ? pace : outcome),
          ]}
        />
        <Meter sweep={sweep} />
        {sweep.confirming > 0 && (
          <p class="note">Includes {counted(sweep.confirming, "trial")} to confirm the finalists on fresh seeds.</p>
        )}
        {running.slice(0, RUNNING_SHOWN).map((one) => (
          <p key={one.trial} class="note">
            Running: <a href={trialLink(one.trial, { sweep: sweep.name })}>{one.description}</a> {describeStep(one)}
          </p>
        ))}
        {running.length > RUNNING_SHOWN && (
          <a class="note" href="#/workers">
            and {whole(running.length - RUNNING_SHOWN)} more
          </a>
        )}
      </section>
      <Cautions texts={cautions} />
      {failures.length > 0 && (
        <div class="notice bad">
          <ul>
            {failures.map(({ solver, cause, trials, trial, predictor }) => (
              <li key={trial}>
                {counted(trials, "failed trial")} of {solver}:{" "}
                <a href={trialLink(trial, { sweep: sweep.name })}>{cause}</a>
                {predictor && <small> {describePredictor(predictor)}</small>}
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
