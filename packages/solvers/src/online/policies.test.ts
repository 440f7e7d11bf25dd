import {
  buildInstance,
  generateInstances,
  type Instance,
  type Schedule,
  simulate,
  timelineOf,
} from "@sweeplab/scheduling";
import { expect, it } from "vitest";
import { bp } from "../bp.ts";
import { mct, soonestAdvertised } from "../mct.ts";
import { priority } from "../priority.ts";
import { type TrialOptions, trial } from "../testing/trial.ts";

const online = (entry: object = {}): Instance =>
  generateInstances({ generate: "online", tasks: 400, traffic: 0.4, ...entry })[0]!.instance;

const scheduleOf = async (solver: typeof bp, instance: Instance, options?: TrialOptions): Promise<Schedule> =>
  (await trial(solver, instance, options)).solution!() as Schedule;

it("priority serves the most urgent first, on the fastest free machine", async () => {
  const work = { length: [4, 4, 2, 2, 2], mips: [1, 2] };
  const instance = buildInstance({ work, release: [0, 0, 1, 1, 1], priority: [1, 2, 1, 3, 3] });
  expect(await scheduleOf(priority, instance)).toEqual({ assignment: [0, 1, 1, 1, 1], order: [1, 0, 3, 4, 2] });
});

it("online mct equals the planned one when speeds are as advertised", async () => {
  const instance = online({ share: { min: 1, max: 1 } });
  expect([...simulate(instance, soonestAdvertised).assignment]).toEqual((await scheduleOf(mct, instance)).assignment);
});

it.each([bp, priority, mct])("$name cannot see the future", async (solver) => {
  const instance = online();
  const cut = instance.release![200]!;
  const changed = buildInstance({
    work: { ...instance.speeds!, length: instance.speeds!.length.map((length, task) => (task < 200 ? length : 1)) },
    release: instance.release,
    priority: instance.priority,
    site: [...instance.site!],
    load: instance.load!.map(({ from, share }) => {
      const past = from.filter((time) => time < cut);
      return { from: [...past, cut], share: [...share.subarray(0, past.length), 0.01] };
    }),
  });
  const startsBefore = async (given: Instance): Promise<number[]> => {
    const { start } = timelineOf(given, await scheduleOf(solver, given));
    return Array.from(start, (time) => Math.min(time, cut));
  };
  expect(await startsBefore(changed)).toEqual(await startsBefore(instance));
});

it("bp responds sooner for learning, when speeds mislead", async () => {
  const instance = online();
  const response = async (params = {}): Promise<number> =>
    (await trial(bp, instance, { objective: "mean_response", params })).value;
  expect(await response()).toBeLessThan(0.97 * (await response({ learningRate: 0 })));
});

it("bp still gives a schedule when its network diverges", async () => {
  const { assignment } = await scheduleOf(bp, online(), { params: { learningRate: 1, momentum: 0.99, hidden: 50 } });
  expect(assignment).toHaveLength(400);
});
