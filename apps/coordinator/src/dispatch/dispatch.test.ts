import { describe, expect, it } from "vitest";
import { LaneBatcher } from "./lane-batcher.ts";
import { PendingTrials } from "./pending-trials.ts";
import { SentBatches } from "./sent-batches.ts";

/** A lane of one cell's seeds, over a table that the test appends to. */
function setUp(seeds) {
  const table = [];
  function follow(cursor, visit) {
    for (const result of table.slice(cursor)) visit(result);
    return table.length;
  }
  const pending = new PendingTrials({ follow }, 0);
  const cell = { configuration: { id: 1, params: { x: 1 } }, instance: { id: 1, name: "small" } };
  const tally = { planned: seeds, done: 0, failed: 0 };
  let drawn = 0;
  const source = {
    tally,
    isFixed: true,
    draw: () => (drawn < seeds ? [{ ...cell, seed: ++drawn }] : undefined),
    finish: (_, { status }) => Object.assign(tally, { done: tally.done + 1, failed: tally.failed + (status !== "ok") }),
  };
  const lane = new LaneBatcher(source, { name: "mine", cores: 1 }, pending);
  const sentBatches = new SentBatches(pending);
  let batches = 0;
  function send(slots = 1) {
    const batch = { id: `b${++batches}`, solver: "mine", trials: lane.nextBatch(slots, Infinity) };
    sentBatches.add(batch);
    return batch;
  }
  function store(trials, seconds, status = "ok") {
    for (const { trial } of trials) {
      table.push({ attempt: table.length + 1, configuration: 1, instance: 1, seed: trial.seed, seconds, status });
    }
    pending.follow();
  }
  return { lane, sentBatches, send, store };
}

const seedsOf = ({ trials }) => trials.map(({ trial }) => trial.seed);

describe("batches", () => {
  it.each([
    [0.01, 24],
    [5, 1],
    [0, 2000],
  ])("start with one trial, and once it took %s s hold %s", (seconds, size) => {
    const { send, store } = setUp(100_000);
    const first = send();
    expect(first.trials).toHaveLength(1);
    store(first.trials, seconds);
    expect(send().trials).toHaveLength(size);
  });

  it("shrink towards the end, but stay worth a round trip", () => {
    const { send, store } = setUp(33);
    store(send().trials, 0.024);
    expect(Array.from({ length: 5 }, () => send(2).trials.length)).toEqual([8, 6, 5, 5, 5]);
  });

  it("send out again only what a worker handed back", () => {
    const { sentBatches, send, store } = setUp(1000);
    store(send().trials, 0.07);
    const batch = send();
    store(batch.trials.slice(0, 1), 0.07);
    sentBatches.remove(batch.id);
    expect([seedsOf(batch), seedsOf(send())]).toEqual([
      [2, 3, 4],
      [3, 4, 5],
    ]);
  });

  it("stop after twenty failures and no success, until one arrives", () => {
    const { lane, send, store } = setUp(1000);
    const slow = send();
    for (let failure = 0; failure < 20; failure++) store(send().trials, 0, "failed");
    expect([lane.isStopped, send().trials]).toEqual([true, []]);
    store(slow.trials, 0);
    expect(send().trials.length).toBeGreaterThan(1);
  });
});

describe("a batch that goes missing", () => {
  function surveyFor(sentBatches, seconds, { holds = [], taken = [] }) {
    const survey = {
      workers: [{ holds: holds.map((batch) => ({ batch })) }],
      waiting: new Set(),
      delivered: new Set(),
      taken: new Set(taken),
    };
    return Array.from({ length: 4 * seconds }).flatMap(() => sentBatches.removeLost(survey));
  }

  it("is not missing while a live worker holds it, even when Redis has lost it", () => {
    const { sentBatches, send } = setUp(10);
    expect(surveyFor(sentBatches, 3600, { holds: [send().id] })).toEqual([]);
  });

  it("is split when it keeps being lost, and its trial at last reported and left", () => {
    const { sentBatches, send, store } = setUp(1000);
    store(send().trials, 0.07);
    const sent = Array.from({ length: 7 }, () => {
      const batch = send();
      surveyFor(sentBatches, 5, { taken: [batch.id] });
      return seedsOf(batch);
    });
    expect(sent).toEqual([[2, 3, 4], [2, 3, 4], [2], [2], [2], [2], [3]]);
    expect(sentBatches.describeGivenUp()).toEqual([
      "mine x=1 on small, seed 2 is left missing: it was lost 6 times, last because its worker disappeared",
    ]);
  });

  it("is never held against its trials when Redis lost it", () => {
    const { sentBatches, send } = setUp(10);
    for (let wipe = 0; wipe < 20; wipe++) {
      const batch = send();
      expect([seedsOf(batch), surveyFor(sentBatches, 5, {})]).toEqual([[1], [batch.id]]);
    }
  });
});
