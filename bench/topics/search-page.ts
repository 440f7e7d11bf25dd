// The page of a search with 100,000 trials, in a real browser: how soon it opens, and how smoothly it brushes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Client, type Sweep, sweepLink, tokenIn } from "@sweeplab/server/client";
import { median } from "@sweeplab/stats";
import type { Browser, Page } from "playwright-core";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { chromiumPath, clientOf, launchChromium, withService } from "../support/service.ts";
import { sweeplab } from "../support/sweeps.ts";

const TRIALS = Number(process.env.SWEEPLAB_BENCH_TRIALS ?? 100_000);
const ROUNDS = 3;
const DRAG_STEPS = 60;

const SOLVER = `export default ({ params: { rate, layers, optimizer, momentum = 0.9, dropout, batch } }) => {
  if (layers === 8 && batch === 256) throw new Error("out of memory");
  return 1 + (Math.log10(rate) + 3) ** 2 + Math.abs(layers - 4) / 4 + optimizer.length / 9 - momentum / 5 + dropout;
};`;

/** Each trial is a configuration of its own, which is the hardest case. */
function sweepOf(name: string, seed: number): string {
  const params = {
    rate: { min: 0.00001, max: 0.1, log: true },
    layers: { min: 1, max: 8, type: "integer" },
    optimizer: ["adam", "sgd", "rmsprop"],
    momentum: { min: 0, max: 0.99, when: "optimizer == 'sgd'" },
    dropout: { min: 0, max: 0.6 },
    batch: [32, 64, 128, 256],
  };
  const solvers = [{ name: "net", module: "./net.mjs", params }];
  return JSON.stringify({
    name,
    problem: "custom",
    seeds: 1,
    solvers,
    search: { strategy: "random", trials: TRIALS, seed },
  });
}

export default async function searchPage(): Promise<Figure[]> {
  const name = `page of a search of ${TRIALS.toLocaleString("en")} trials`;
  if (!chromiumPath()) return [{ name, samples: [], unit: "s", detail: "chromium is not on PATH" }];
  const browser = await launchChromium();
  return inTemporaryFolder(async (folder) => {
    writeFileSync(join(folder, "net.mjs"), SOLVER);
    writeFileSync(join(folder, "sweep.json"), sweepOf("stored", 1));
    // Its failed trials make the command's status 1.
    await sweeplab(folder, "run", "sweep.json", "--json").catch((error) => {
      if (error.exitCode !== 1) throw error;
    });
    return withService(builtCli(), ["--db", join(folder, "sweeplab.db"), "--allow-code"], async (link) => {
      const first = await visit(browser, link);
      await first.page.close();
      const later = [];
      const frames = [];
      for (let round = 0; round < ROUNDS; round++) {
        const { page, whole } = await visit(browser, link);
        later.push(whole);
        frames.push(await brush(page));
        await page.close();
      }
      const soon = { unit: "s", target: { atMost: 2 } };
      return [
        { name: `${name}, first visit, to its best and a sample of its lines`, samples: [first.opened], ...soon },
        { name: `${name}, first visit, to its verdicts and all lines`, samples: [first.whole], unit: "s" },
        { name: `${name}, later visit, to all of it`, samples: later, ...soon },
        {
          name: "a frame while brushing, 95th percentile",
          samples: frames.map(({ slow }) => slow),
          unit: "ms",
          target: { atMost: 50 },
          detail: `${rounded(median(frames.map(({ cpu }) => cpu)))} ms of CPU a frame in the page's main thread`,
        },
        await slowdown(clientOf(link)),
      ];
    });
  }).finally(() => browser.close());
}

/**
 * Seconds from opening the address in a browser with an empty cache. It has the token already: signing in would load
 * the scripts and count the trials beforehand.
 */
async function visit(browser: Browser, link: URL): Promise<{ page: Page; opened: number; whole: number }> {
  const origins = [{ origin: link.origin, localStorage: [{ name: "sweeplab token", value: tokenIn(link)! }] }];
  const page = await browser.newPage({
    viewport: { width: 1360, height: 900 },
    storageState: { cookies: [], origins },
  });
  const startedAt = performance.now();
  // Playwright's own waiting looks only twice a second.
  const shown = async (selector: string): Promise<number> => {
    await page.evaluate(
      `new Promise((seen) => setInterval(() => document.querySelector("${selector}") && seen(), 20))`,
    );
    return (performance.now() - startedAt) / 1000;
  };
  await page.goto(new URL(sweepLink("stored"), link).href, { waitUntil: "commit" });
  return { page, opened: await shown(".lines a"), whole: await shown(".bands svg") };
}

/** Drags along the first axis, a step for each frame. Times are in milliseconds. */
async function brush(page: Page): Promise<{ slow: number; cpu: number }> {
  const axis = page.locator("[data-axis] .overlay").first();
  await axis.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await axis.boundingBox())!;
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const cpuSeconds = async (): Promise<number> =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")!.value;
  await page.mouse.move(x + width / 2, y + 10);
  await page.mouse.down();
  const before = await cpuSeconds();
  await page.evaluate(
    "window.times = []; (function note(time) { times.push(time); requestAnimationFrame(note); })(); times = []",
  );
  await page.mouse.move(x + width / 2, y + height - 10, { steps: DRAG_STEPS });
  const times = await page.evaluate<number[]>("times");
  const cpu = (1000 * ((await cpuSeconds()) - before)) / DRAG_STEPS;
  // A drag that missed the axis would be smooth too.
  const selected = await page.locator(".selected [role=status]").textContent();
  if (!selected?.includes(" of ")) throw new Error(`the drag selected nothing: the page says "${selected}"`);
  await page.mouse.up();
  const gaps = times
    .slice(1)
    .map((time, index) => time - times[index]!)
    .sort((a, b) => a - b);
  return { slow: gaps[Math.floor(0.95 * gaps.length)]!, cpu };
}

/** Trials per second. A watcher asks for what the page does; browsers would run on their users' laptops. */
async function rate(client: Client, seed: number, isWatched: boolean): Promise<number> {
  const path = { sweep: `timed-${seed}` };
  const files: [string, Blob][] = [["net.mjs", new Blob([SOLVER])]];
  const first = await client.upload("/sweeps", { fileName: "sweep.json", text: sweepOf(path.sweep, seed), files });
  let last: Sweep = first;
  let knownTag: string | undefined;
  while (last.state === "running") {
    await setTimeout(2000);
    if (isWatched) {
      const response: Response = await client.send("get", "/sweeps/{sweep}/overview", {
        path,
        query: { first: "sample" },
        knownTag,
      });
      knownTag = response.headers.get("ETag")!;
      await response.arrayBuffer();
    }
    last = await client.get("/sweeps/{sweep}", { path });
  }
  // The analysis that follows a sweep's end must not fall into the next one's time.
  await client.get("/sweeps/{sweep}/overview", { path });
  return (1000 * (last.done - first.done)) / (last.updatedAt - first.updatedAt);
}

async function slowdown(client: Client): Promise<Figure> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const alone = await rate(client, 10 + round, false);
    samples.push(100 * (1 - (await rate(client, 20 + round, true)) / alone));
  }
  return { name: "slowdown of a running search by its open page", samples, unit: "%", target: { atMost: 10 } };
}
