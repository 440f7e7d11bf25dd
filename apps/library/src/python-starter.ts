import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { diskFiles, InputError } from "@sweeplab/core";
import { directionByName } from "@sweeplab/reporter";
import { outlineScript, type ScriptOutline } from "@sweeplab/user-solvers";
import { headingOf, writeNewFile } from "./starter.ts";

const EXAMPLE = `import random


def objective(trial):
    """Fits a line by gradient descent. Put your own training here."""
    rate, batch = trial.params["rate"], trial.params["batch"]
    data = random.Random(trial.seed)
    slope = 0.0
    for _ in range(20):
        points = [(x, 3 * x + data.gauss(0, 1)) for x in (data.uniform(-1, 1) for _ in range(batch))]
        slope -= rate * sum(2 * (slope * x - y) * x for x, y in points) / batch
        loss = (slope - 3) ** 2
        trial.report({"loss": loss})  # Optional: it records the learning curve.
    return {"loss": loss}
`;

const ENVIRONMENTS = [".venv", "venv", "env"].map((folder) => `${folder}/bin/python`);

/** Values for a parameter whose range the script does not give, by what its name suggests. */
const USUAL_VALUES: [name: RegExp, values: string][] = [
  [/^(?!.*drop).*(rate|(^|_)(lr|eta|alpha|lambda|decay|c|gamma)(_|$))/i, "{ min: 0.0001, max: 1.0, log: true }"],
  [/depth|layers/i, "{ min: 1, max: 8, type: integer }"],
  [
    /^(n|num|min|max)_|batch|size|epochs|leaves|trees|units|width|hidden|^[kn]$/i,
    "{ min: 4, max: 128, log: true, type: integer }",
  ],
  [/./, "{ min: 0.1, max: 0.9 }"],
];

/**
 * Writes a sweep file that tunes the function in `script`, and the script too if there is none. It never changes a
 * file. Gives what its user should know.
 */
export async function writePythonStarter(path: string, script: string): Promise<string[]> {
  if (!/(^|\/)[^./]+\.py$/.test(script)) {
    throw new InputError(`--python takes a Python file such as train.py, and received ${script}`);
  }
  const isNew = !existsSync(script);
  const outline = outlineScript(isNew ? Buffer.from(EXAMPLE) : await diskFiles(".").read(script));
  if (outline.function === undefined) {
    throw new InputError(
      `${script} has no function that takes a trial. Add one like this, and run init again:\n\n` +
        'def objective(trial):\n    return {"loss": train(rate=trial.params["rate"])}\n\n' +
        "To tune a script as it is, by its options, give command: in the sweep file instead",
    );
  }
  await writeNewFile(path, sweepFor(path, script, outline));
  if (!isNew) return notesOn(script, outline);
  await writeNewFile(script, EXAMPLE).catch(async (error: unknown) => {
    await rm(path);
    throw error;
  });
  return [`wrote ${script}, with an example to replace by your own training`];
}

function sweepFor(path: string, script: string, outline: ScriptOutline): string {
  const folder = dirname(path);
  const interpreter = ENVIRONMENTS.find((one) => existsSync(join(folder, one)));
  const place = relative(folder, script);
  const params = [...outline.params].map(
    ([name, values]) => `\n      ${plain(name)}: ${values ?? USUAL_VALUES.find(([like]) => like.test(name))![1]}`,
  );
  const { direction, metric } = objectiveOf(outline);
  return `${headingOf(path)}
# Raise trials and run it again: the search carries on.

problem: custom
objective: { ${direction}: ${plain(metric)} }

solvers:
  - python: ${plain(`${place.includes("/") ? place : basename(place, ".py")}:${outline.function}`)}
    ${interpreter ? "" : "# "}interpreter: ${interpreter ?? ENVIRONMENTS[0]}
    # The function reads these from trial.params. A list gives choices, as in kind: [linear, tree].
    params:${params.join("") || "\n      rate: { min: 0.0001, max: 1.0, log: true }"}

search: { trials: 50 }
`;
}

/** Text that YAML reads as text. */
const plain = (text: string): string =>
  /^(?!(true|false|null)$)[a-z_.][\w./:-]*$/i.test(text) ? text : JSON.stringify(text);

function objectiveOf({ metrics, returned, direction }: ScriptOutline): { direction: string; metric: string } {
  const metric = metrics[0] ?? "value";
  // scikit-learn's scorers all give higher numbers for better models.
  const isScore = metrics.length === 0 && /^(?!-|1(\.0)?\s*-).*(\.score|cross_val_score)\(/.test(returned);
  const byName = directionByName(metrics[0] ?? /^\w*/.exec(returned)![0]);
  return { metric, direction: direction ?? (isScore ? "maximize" : byName) ?? "minimize" };
}

function notesOn(script: string, outline: ScriptOutline): string[] {
  const guessed = [...outline.params].flatMap(([name, values]) => (values === undefined ? name : []));
  const { direction, metric } = objectiveOf(outline);
  return [
    `the sweep will ${direction} the ${metric} that ${outline.function} returns; change objective: if that is wrong`,
    guessed.length > 0 && `the ranges of ${guessed.join(", ")} are only examples; set them under params:`,
    outline.params.size === 0 && `${script} reads no trial.params["..."]; list your parameters under params:`,
    outline.usesOptuna &&
      `in ${script}, replace each trial.suggest_*("x", ...) by trial.params["x"], and remove the study`,
  ].filter((note) => note !== false);
}
