import { significant } from "@sweeplab/reporter/numbers";
import { counted } from "@sweeplab/reporter/progress";
import { type Answer, type Sweep, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Cautions } from "../../components/states.tsx";
import { useAnswer } from "../../data.ts";
import { DIGITS } from "../trial/cells.ts";
import { FileButtons } from "../trial/files.tsx";

const REFRESH_MS = 5000;
const TRIALS_SHOWN = 5;

type Kept = Answer<"get", "/sweeps/{sweep}/artifacts">["configurations"][number];

/** With several budgets, each has a folder of its own. */
const budgetOf = ({ folder }: Kept): string => folder.slice(0, Math.max(0, folder.indexOf("/")));

/** A configuration's best trial on each instance. Its files list that one first. */
function bestTrialsOf(kept: Kept) {
  const { files, solver } = kept;
  const firsts = new Map(files.toReversed().map((file) => [file.instance, file]));
  return [...firsts.values()].toReversed().map(({ trial, value, instance }) => ({
    trial,
    value,
    solver,
    setting: [budgetOf(kept), firsts.size > 1 && instance].filter(Boolean).join(", "),
    files: files.filter((file) => file.trial === trial),
  }));
}

/** The files that `keep` holds of the best configuration, such as its model. */
export function BestFiles({ reference, sweep }: { reference: string; sweep: Sweep }): JSX.Element | null {
  const isRunning = sweep.state === "running";
  const { data } = useAnswer(
    "/sweeps/{sweep}/artifacts",
    { path: { sweep: reference } },
    { version: `${sweep.revision} ${sweep.state}`, everyMs: isRunning ? REFRESH_MS : undefined },
  );
  if (!data || data.configurations.length === 0) return null;
  const { configurations, notes } = data;
  // Of several objectives, no one configuration is the best.
  const isFront = sweep.objectives.length > 1;
  const isFirst = (kept: Kept): boolean => kept === configurations.find((one) => budgetOf(one) === budgetOf(kept));
  const trials = (isFront ? configurations : configurations.filter(isFirst)).flatMap(bestTrialsOf);
  const title = `Files of the best ${isFront ? "configurations" : "configuration"}${sweep.state === "finished" ? "" : " so far"}`;
  if (isRunning && trials.length === 0) return null;
  return (
    <section class="card stack" aria-label={title}>
      <h2>{title}</h2>
      {trials.slice(0, TRIALS_SHOWN).map(({ trial, value, solver, setting, files }) => (
        <div key={`${trial} ${solver}`} class="row">
          <FileButtons files={files} />
          <span class="note">
            from its best trial, <a href={trialLink(trial, { sweep: reference, solver })}>{trial}</a>
            {setting && ` (${setting})`}, whose {sweep.objective} was {significant(value, DIGITS.table)}
          </span>
        </div>
      ))}
      {trials.length > TRIALS_SHOWN && (
        <p class="note">
          <code>sweeplab artifacts</code> also saves those of {counted(trials.length - TRIALS_SHOWN, "more trial")}.
        </p>
      )}
      {!isRunning && <Cautions texts={notes} />}
    </section>
  );
}
