import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { hashData, type Params, Random, type Space, SpaceRules, valueAt } from "@sweeplab/core";
import { driverPath, ONE_THREAD, PYTHON, RSCRIPT } from "../peers.ts";
import { type Scenario, solverSeed, times } from "./scenario.ts";

/** Another tuner, installed on this host. */
export interface Peer {
  name: string;
  version: string;
  program: string;
  driver: string;
}

function findPeer(name: string, program: string, driver: string, versionCall: string[]): Peer | undefined {
  const { status, stdout } = spawnSync(program, versionCall, { encoding: "utf8" });
  if (status !== 0) return undefined;
  return {
    name,
    program,
    version: stdout.trim(),
    driver: driverPath(driver),
  };
}

export const findOptuna = (): Peer | undefined =>
  findPeer("Optuna", PYTHON, "optuna_tuner.py", ["-c", "import optuna, scipy; print(optuna.__version__)"]);

export const findIrace = (): Peer | undefined =>
  findPeer("irace", RSCRIPT, "irace_tuner.R", ["-e", "library(jsonlite); cat(format(packageVersion('irace')))"]);

/** Sends a driver its job, then hands `answer` each line that it prints, and sends back any reply. */
export async function converse<Message>(peer: Peer, job: object, answer: (message: Message) => unknown): Promise<void> {
  const env = { ...process.env, ...ONE_THREAD };
  const child = spawn(peer.program, [peer.driver], { env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  child.stdin.write(`${JSON.stringify(job)}\n`);
  for await (const line of createInterface(child.stdout)) {
    // irace prints remarks even when told to be quiet.
    const reply = line.startsWith("{") ? await answer(JSON.parse(line)) : undefined;
    if (reply !== undefined) child.stdin.write(`${JSON.stringify(reply)}\n`);
  }
  const [code] = await closed;
  if (code !== 0) throw new Error(`${peer.driver} exited with ${code}`);
}

export interface TuningJob {
  settings: object;
  seeds: number[];
  /** Ascending numbers of trials. */
  budgets: number[];
}

type TuningMessage =
  | { condition: string; params: Params }
  | { params: Params; instance: number; seed: number; run: number }
  | { winner: Params; budget: number };

/** The peer's winner for each budget and tuner seed. Tuning takes minutes, so winners are kept between runs. */
export async function peerWinners(peer: Peer, scenario: Scenario, job: TuningJob): Promise<Record<number, Params[]>> {
  const { space, instances } = scenario;
  const folder = process.env.SWEEPLAB_PEER_CACHE ?? join(tmpdir(), "sweeplab-peer-cache");
  const key = hashData([readFileSync(peer.driver, "utf8"), job, space, instances, await probeCosts(scenario)]);
  const file = join(folder, `${scenario.name} ${peer.name} ${peer.version} ${key}.json`.replaceAll(" ", "-"));
  if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));

  const rules = new SpaceRules(space);
  const winners = Object.fromEntries(job.budgets.map((budget): [number, Params[]] => [budget, []]));
  await converse(peer, { ...job, space, instances }, (message: TuningMessage) => {
    if ("winner" in message) return void winners[message.budget]!.push(retyped(space, message.winner));
    if ("condition" in message) {
      const index = space.dimensions.findIndex(({ when }) => when === message.condition);
      return rules.isActive(index, message.params);
    }
    return scenario.cost(retyped(space, message.params), message.instance, solverSeed(message.run, message.seed));
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify(winners));
  return winners;
}

/** Costs of some fixed trials, which change when the scenario does. */
function probeCosts({ space, instances, cost }: Scenario): Promise<unknown[]> {
  const [rules, random] = [new SpaceRules(space), Random.of("probe")];
  const draw = (): Params => rules.assemble((dimension) => valueAt(dimension, random.float()))!;
  return Promise.all(times(50, (index) => cost(draw(), index % instances, 1)));
}

/** irace sends every value as text. */
export function retyped(space: Space, params: Params): Params {
  const entries = space.dimensions
    .filter(({ name }) => name in params)
    .map((dimension) => {
      const text = String(params[dimension.name]);
      const value =
        dimension.type !== "choice"
          ? Number(text)
          : dimension.choices.find((choice) => [String(choice), String(choice).toUpperCase()].includes(text));
      return [dimension.name, value];
    });
  return Object.fromEntries(entries);
}
