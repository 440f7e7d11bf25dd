import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client, type Sweep, tokenIn } from "@sweeplab/server/client";
import { type Browser, chromium } from "playwright-core";

/** The link that a starting `sweeplab serve` prints. */
export async function linkOf(service: Pick<ChildProcess, "stdout">): Promise<URL> {
  for await (const line of createInterface(service.stdout!)) return new URL(line);
  throw new Error("the service ended without printing its link");
}

/** Runs `work` against a service on a free loopback port. */
export async function withService<T>(
  cli: string,
  flags: string[],
  work: (link: URL, pid: number) => Promise<T>,
): Promise<T> {
  const env = { ...process.env, SWEEPLAB_TOKEN: "", SWEEPLAB_REDIS: "" };
  const service = spawn(process.execPath, [cli, "serve", "--port", "0", ...flags], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(service, "exit");
  try {
    return await work(await linkOf(service), service.pid!);
  } finally {
    service.kill();
    await ended;
  }
}

export const clientOf = (link: URL): Client => new Client(link, () => tokenIn(link)!);

export const submit = (client: Client, text: string): Promise<Sweep> =>
  client.upload("/sweeps", { fileName: "sweep.json", text, files: [] });

/** Empty when it is not on PATH. */
export const chromiumPath = (): string =>
  spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();

export function launchChromium(): Promise<Browser> {
  const executablePath = chromiumPath();
  if (!executablePath) throw new Error("chromium is not on PATH; scripts/test installs it");
  return chromium.launch({ executablePath });
}
