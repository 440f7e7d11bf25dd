// YAHPO Gym's surrogates (Pfisterer et al. 2022): networks that predict what a training run on an OpenML task scored.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSpace, type Params, type Space } from "@sweeplab/core";
import { InferenceSession, Tensor } from "onnxruntime-node";

export const SCENARIOS = ["lcbench", "rbv2_rpart", "rbv2_xgboost"] as const;
export type ScenarioName = (typeof SCENARIOS)[number];

type ParameterFile = { boosters?: string[] } & (
  | { choices: string[] }
  | { min: number; max: number; type: "real" | "integer"; log: boolean }
);

interface ScenarioFile {
  params: Record<string, ParameterFile>;
  fidelity: { name: string; max: number };
  fixed: Params;
  /** The network's numeric inputs, in order. */
  numbers: string[];
  /** Its categorical inputs, which follow the task's code. */
  codes: Record<string, Record<string, number>>;
  outputs: string[];
  accuracy: string;
  perfect: number;
  tasks: Record<string, number>;
  suite: string[];
  twoObjectiveSuite: { tasks: string[]; second: string };
}

export interface Prediction {
  /** 1 − accuracy. */
  error: number;
  /** The two-objective suite's other cost: cross-entropy or memory. */
  second: number;
  seconds: number;
}

/** A surrogate may predict no time at all. */
const MIN_SECONDS = 0.001;

export class YahpoModel {
  readonly file: ScenarioFile;
  readonly space: Space;
  private session: Promise<InferenceSession> | undefined;

  constructor(private readonly folder: string) {
    this.file = JSON.parse(readFileSync(join(folder, "scenario.json"), "utf8"));
    const params = Object.entries(this.file.params).map(([name, { boosters, ...domain }]) => {
      const when = boosters?.map((booster) => `booster == '${booster}'`).join(" || ");
      return [name, when ? { ...domain, when } : domain];
    });
    this.space = buildSpace({ params: Object.fromEntries(params) }, undefined, "sampled");
  }

  /** At full fidelity, unless a configuration names its own. */
  async predict(task: string, configurations: readonly Params[]): Promise<Prediction[]> {
    const { fixed, fidelity, numbers, codes, tasks, outputs, accuracy, perfect, twoObjectiveSuite } = this.file;
    const rows = configurations.map((params): Params => ({ ...fixed, [fidelity.name]: fidelity.max, ...params }));
    const tables = Object.entries(codes);
    const coded = rows.flatMap((row) => [tasks[task]!, ...tables.map(([name, table]) => table[String(row[name])]!)]);
    const numeric = rows.flatMap((row) => numbers.map((name) => Number(row[name] ?? 0)));
    this.session ??= InferenceSession.create(join(this.folder, "model.onnx"), { intraOpNumThreads: 1 });
    const session = await this.session;
    const answer = await session.run({
      x_cat: new Tensor(Int32Array.from(coded), [rows.length, 1 + tables.length]),
      x_cont: new Tensor(Float32Array.from(numeric), [rows.length, numbers.length]),
    });
    const values = answer[session.outputNames[0]!]!.data as Float32Array;
    const timeName = outputs.includes("time") ? "time" : "timetrain";
    return rows.map((_, row) => {
      const output = (name: string): number => values[row * outputs.length + outputs.indexOf(name)]!;
      return {
        error: 1 - output(accuracy) / perfect,
        second: output(twoObjectiveSuite.second),
        seconds: Math.max(MIN_SECONDS, output(timeName)),
      };
    });
  }
}

const models = new Map<ScenarioName, YahpoModel>();

export function yahpoModel(scenario: ScenarioName): YahpoModel {
  const folder = process.env.SWEEPLAB_DATA;
  if (!folder) throw new Error("SWEEPLAB_DATA is not set; it must name the folder that holds yahpo/");
  if (!models.has(scenario)) models.set(scenario, new YahpoModel(join(folder, "yahpo", scenario)));
  return models.get(scenario)!;
}
