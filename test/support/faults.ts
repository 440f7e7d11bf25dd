import { setTimeout } from "node:timers/promises";

/** Most outages are blips; some outlast the leases, so that work is handed to others and then delivered twice. */
const outage = (random) => setTimeout(random.float() < 0.2 ? random.between(9000, 14_000) : random.between(100, 2000));

/** A command that is started again whenever it is killed, or cannot reach Redis as it starts. */
class Supervised {
  constructor(launch) {
    this.ending = this.keepRunning(launch);
  }

  async keepRunning(launch) {
    for (;;) {
      this.process = launch();
      const ending = await this.process;
      const wasStruck = ending.signal !== undefined || ending.exitCode === 130 || this.wasAsked;
      this.wasAsked = false;
      if (this.isRetired || !(wasStruck || ending.stderr.includes("cannot use Redis"))) return ending;
    }
  }

  kill(signal) {
    this.wasAsked = true;
    this.process.kill(signal);
  }

  async pause(random) {
    const { process } = this;
    process.kill("SIGSTOP");
    await outage(random);
    process.kill("SIGCONT");
  }

  retire() {
    this.isRetired = true;
    this.process.kill("SIGKILL");
    return this.ending;
  }
}

/**
 * Runs a sweep to its end while striking at random, `limit` times at most. Gives the run's ending and the faults struck.
 * With a `network`, host 0 has Redis, host 1 the coordinator, and the rest a worker each.
 */
export async function runUnderFaults({ random, limit, redis, network, startCoordinator, startWorkers, hasBegun }) {
  const workers = startWorkers.map((launch) => new Supervised(launch));
  const coordinator = new Supervised(startCoordinator);
  const anyWorker = () => workers[random.below(workers.length)];
  const during = (strike, mend) => async () => {
    await strike();
    await outage(random);
    await mend();
  };
  const partition = (host) =>
    during(
      () => network.unplug(host),
      () => network.plugIn(host),
    )();
  const faults = {
    "kill a worker": () => anyWorker().kill("SIGKILL"),
    "stop a worker": () => anyWorker().kill("SIGTERM"),
    "pause a worker": () => anyWorker().pause(random),
    "kill the coordinator": () => coordinator.kill("SIGKILL"),
    "interrupt the coordinator": () => coordinator.kill("SIGINT"),
    "pause the coordinator": () => coordinator.pause(random),
    "restart Redis": during(
      () => redis.kill(),
      () => redis.restart(),
    ),
    "flush Redis": () => redis.call("flushall"),
    "freeze Redis": during(
      () => redis.signal("SIGSTOP"),
      () => redis.signal("SIGCONT"),
    ),
    "fill Redis": during(
      () => redis.call("config", "set", "maxmemory", 1),
      () => redis.call("config", "set", "maxmemory", 0),
    ),
    ...(network && {
      "cut off Redis": () => partition(0),
      "cut off the coordinator": () => partition(1),
      "cut off a worker": () => partition(2 + random.below(workers.length)),
    }),
  };

  const struck = [];
  let deck = [];
  let isOver = false;
  const ending = coordinator.ending.finally(() => {
    isOver = true;
  });
  try {
    await hasBegun();
    while (!isOver && struck.length < limit) {
      if (deck.length === 0) deck = random.shuffle(Object.keys(faults));
      struck.push(deck.pop());
      await faults[struck.at(-1)]();
      await setTimeout(random.between(200, 2000));
    }
    return { ending: await ending, struck };
  } finally {
    await Promise.all([coordinator, ...workers].map((supervised) => supervised.retire()));
  }
}
