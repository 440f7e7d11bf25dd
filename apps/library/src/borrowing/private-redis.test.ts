import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { openBroker } from "../running/broker.ts";
import { PrivateRedis } from "./private-redis.ts";

const commandLines = async () => (await execa("ps", ["-eww", "-o", "pid=,args="])).stdout.split("\n");
const serverOf = async (url) =>
  (await commandLines()).find((line) => line.includes(`redis-server 127.0.0.1:${new URL(url).port}`));
const connect = async (url) => (await openBroker(url)).close();

test("it asks for a password that no process list shows, comes back when killed, and ends when stopped", async () => {
  const redis = await PrivateRedis.start({ isOpenToNetwork: false });
  onTestFinished(() => redis.stop());
  const { password, host } = new URL(redis.url);
  await connect(redis.url);
  await expect(connect(`redis://${host}`)).rejects.toThrow(/NOAUTH/);
  expect((await commandLines()).join()).not.toContain(password);

  process.kill(Number.parseInt(await serverOf(redis.url), 10), "SIGKILL");
  await vi.waitFor(() => connect(redis.url), 20_000);
  await redis.stop();
  expect(await serverOf(redis.url)).toBeUndefined();
});

test("without redis-server it says how to get one without root", async () => {
  vi.stubEnv("PATH", "/nonexistent");
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(PrivateRedis.start({ isOpenToNetwork: false })).rejects.toThrow(/Without root.*conda-forge.*--shard/);
});
