import { readdirSync, readFileSync } from "node:fs";
import getPort from "get-port";
import { describe, expect, it } from "vitest";
import { project, said } from "./support/product.ts";
import { startRedis, tlsSettings } from "./support/redis.ts";
import { dataPath, describeWithData } from "./support/reference-data.ts";
import { smallSweep } from "./support/sweeps.ts";

/** Runs s.yaml embedded, and again with one worker that writes and one that relays. */
async function bothWays(user) {
  const redis = await startRedis();
  await user.run("s.yaml", "--db", "embedded.db");
  const workers = [["--db", "shared.db"], []].map((flags) =>
    user.start(["worker", "--redis", redis.url, "--cores", 1, ...flags]),
  );
  await Promise.all(workers.map((worker) => said(worker, "is ready")));
  const counts = await user.run("s.yaml", "--db", "shared.db", "--redis", redis.url, "--cores", 0);
  for (const worker of workers) worker.kill("SIGTERM");
  const endings = await Promise.all(workers);
  expect(endings.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(endings[0].stderr).not.toMatch(/through the queue|instead/);
  expect(await user.results("shared.db")).toEqual(await user.results("embedded.db"));
  expect(await user.query("SELECT count(DISTINCT worker) AS n FROM results", "shared.db")).toEqual([{ n: 2 }]);
  expect(await redis.call("keys", "*")).toEqual([]);
  return counts;
}

it("stores over Redis exactly what the embedded run stores, and leaves nothing there", async () => {
  expect(await bothWays(project({ "s.yaml": smallSweep({ seeds: 100 }) }))).toMatchObject({ ran: 1002 });
});

describeWithData("the 12 Braun files", () => {
  it("give the same results embedded and over Redis", async () => {
    const solvers = ["mqhoa", "pso", "fcfs", "min-min"].map((solver) => ({ solver }));
    const user = project({ "s.yaml": { seeds: 3, instances: [{ file: dataPath("braun", "u_*.0") }], solvers } });
    expect(await bothWays(user)).toMatchObject({ ran: 96 });
    const [{ value }] = await user.query(
      "SELECT value FROM results WHERE solver = 'min-min' AND instance = 'u_c_hihi.0'",
      "shared.db",
    );
    expect(value.toFixed(3)).toBe("8460675.003");
  });
});

const SECRET = "s3cret-word";

describe("a Redis that cannot be used", () => {
  const frozen = async () => {
    const redis = await startRedis();
    redis.signal("SIGSTOP");
    return redis.url;
  };
  const guarded = async (credentials) =>
    (await startRedis(["--requirepass", "right"])).url.replace("//", `//${credentials}`);

  it.each([
    ["is not there", async () => `redis://:${SECRET}@127.0.0.1:${await getPort()}`, "ECONNREFUSED"],
    ["is frozen", frozen, "no answer within"],
    ["has another password", () => guarded(`:${SECRET}@`), "WRONGPASS"],
    ["wants a password", () => guarded(""), "check the user and password"],
    [
      "evicts",
      async () => (await startRedis(["--maxmemory", "50mb", "--maxmemory-policy", "allkeys-lru"])).url,
      "noeviction",
    ],
    ["has a URL without a scheme", async () => `me:${SECRET}@127.0.0.1`, "redis://HOST:PORT"],
    ["has a slash in its password", async () => `redis://:12/${SECRET}@127.0.0.1`, "percent-encoded"],
  ])("is named as one that %s, before anything is written", async (_, urlOf, cause) => {
    const { sweeplab, folder } = project({ "s.yaml": smallSweep() });
    const url = await urlOf();
    for (const { exitCode, stderr } of await Promise.all([
      sweeplab("run", "s.yaml", "--redis", url),
      sweeplab("worker", "--redis", url),
    ])) {
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
      expect(stderr).not.toContain(SECRET);
    }
    expect(readdirSync(folder)).toEqual(["s.yaml"]);
  });
});

it("works over TLS as an ACL user with the documented rights, and shows the password nowhere", async () => {
  const user = project({ "s.yaml": smallSweep() });
  const { port, certificate, settings } = await tlsSettings(user);
  const redis = await startRedis(settings);
  await redis.call("acl", "setuser", "lab", "on", `>${SECRET}/`, ...["~sweeplab:*", "+@all", "-@dangerous", "+info"]);
  const url = `rediss://lab:${SECRET}%2F@127.0.0.1:${port}/2`;

  const untrusted = await user.sweeplab("run", "s.yaml", "--redis", url);
  expect(untrusted).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
  const env = { SWEEPLAB_REDIS: url, NODE_EXTRA_CA_CERTS: certificate };
  const worker = user.start(["worker", "--cores", 1], { env });
  const run = await user.start(["run", "s.yaml", "--cores", 0], { env });
  worker.kill("SIGTERM");
  expect([run.exitCode, (await user.status()).done, await redis.call("acl", "log")]).toEqual([0, 32, []]);

  const others = [
    await worker,
    await user.start(["run", "--help"], { env }),
    await user.sweeplab("run", "s.yaml", `--reddis=${url}`),
  ];
  const seen = [untrusted, run, ...others].flatMap(({ stdout, stderr }) => [stdout, stderr]);
  expect([...seen, readFileSync(user.path("sweeplab.db"), "latin1")].filter((text) => text.includes(SECRET))).toEqual(
    [],
  );
});
