// The service with a million stored trials, while near-empty ones pour in as fast as it can store them.

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Client, type Sweep, sweepLink } from "@sweeplab/server/client";
import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { chromiumPath, clientOf, launchChromium, submit, withService } from "../support/service.ts";
import { wallSeconds } from "../support/stopwatch.ts";

const DASHBOARDS = 10;
const ROUNDS = 3;

/** 100 configurations × 20 instances × `seeds`, each trial with a single evaluation. */
const sweepOf = (name: string, seeds: number, seed: number): string =>
  JSON.stringify({
    name,
    seeds,
    budget: { evaluations: 1 },
    instances: [{ generate: "cloud", tasks: 5, mips: [1000, 2000], count: 20, seed }],
    solvers: [
      {
        solver: "mqhoa",
        params: { lambda: { min: 1.1, max: 2, step: 0.1 }, population: { min: 2, max: 11, step: 1 } },
      },
    ],
  });

export default function service(): Promise<Figure[]> {
  const cli = builtCli();
  return inTemporaryFolder(async (folder) => {
    const flags = ["--db", join(folder, "sweeplab.db")];
    let analysing = 0;
    await withService(cli, flags, async (link) => {
      const client = clientOf(link);
      await finished(client, await submit(client, sweepOf("stored", 500, 1)));
      analysing = await wallSeconds(() => client.get("/sweeps/{sweep}/overview", { path: { sweep: "stored" } }));
    });
    // A service that has just started has nothing in memory.
    return withService(cli, flags, async (link) => {
      const client = clientOf(link);
      await submit(client, sweepOf("pouring", 1_000_000, 2));
      const figures = [...(await latencies(client)), ...(await pageLoads(link))];
      await client.post("/sweeps/{sweep}/cancel", { path: { sweep: "pouring" } });
      await client.get("/sweeps/{sweep}/overview", { path: { sweep: "pouring" } });
      const once = {
        name: "analysing the million trials, once, when their sweep ends",
        samples: [analysing],
        unit: "s",
      };
      return [...figures, once, await slowdown(client)];
    });
  });
}

async function finished(client: Client, { name }: Sweep): Promise<Sweep> {
  for (;;) {
    const sweep = await client.get("/sweeps/{sweep}", { path: { sweep: name } });
    if (sweep.state !== "running") return sweep;
    await setTimeout(500);
  }
}

async function latencies(client: Client): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, ask] of [
    ["list", () => client.get("/sweeps")],
    ["status", () => client.get("/sweeps/{sweep}", { path: { sweep: "pouring" } })],
  ] as const) {
    const samples: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const times: number[] = [];
      for (let call = 0; call < 100; call++) {
        times.push(1000 * (await wallSeconds(ask)));
        await setTimeout(10);
      }
      samples.push(times.sort((a, b) => a - b)[94]!);
    }
    figures.push({ name: `${name} call, 95th percentile`, samples, unit: "ms", target: { atMost: 100 } });
  }
  return figures;
}

/** From opening the address in a browser with an empty cache. */
async function pageLoads(link: URL): Promise<Figure[]> {
  const name = "page of the million-trial sweep";
  if (!chromiumPath()) return [{ name, samples: [], unit: "s", detail: "chromium is not on PATH" }];
  const browser = await launchChromium();
  const visits: { controls: number; figures: number }[] = [];
  try {
    const first = await browser.newPage();
    await first.goto(link.href);
    await first.getByRole("heading", { name: "Sweeps" }).waitFor();
    const storageState = await first.context().storageState();
    await first.close();
    for (let visit = 0; visit < ROUNDS; visit++) {
      const page = await browser.newPage({ storageState });
      const startedAt = performance.now();
      // Playwright's own waiting looks only twice a second.
      const shown = async (selector: string): Promise<number> => {
        await page.evaluate(
          `new Promise((seen) => setInterval(() => document.querySelector("${selector}") && seen(), 20))`,
        );
        return (performance.now() - startedAt) / 1000;
      };
      await page.goto(new URL(sweepLink("stored"), link).href, { waitUntil: "commit" });
      visits.push({
        controls: await shown(".tabs"),
        figures: await shown(".heat-map svg"),
      });
      await page.close();
    }
  } finally {
    await browser.close();
  }
  const common = { unit: "s", target: { atMost: 2 } };
  const detail = `${rounded(visits[0]!.figures)} s for the first visitor after a restart`;
  return [
    { name: `${name}, to its progress and controls`, samples: visits.map(({ controls }) => controls), ...common },
    { name: `${name}, to its ranking and figures`, samples: visits.map(({ figures }) => figures), ...common, detail },
  ];
}

/** What a sweep's page asks for. Browsers would run on their users' laptops, not on this host's cores. */
async function watch(client: Client, name: string): Promise<void> {
  let tag = "";
  for (let second = 0; ; second++) {
    const { state, done } = await client.get("/sweeps/{sweep}", { path: { sweep: name } });
    if (state !== "running") return;
    if (done > 0 && second % 2 === 0) {
      const response = await client.send("get", "/sweeps/{sweep}/overview", { path: { sweep: name }, knownTag: tag });
      tag = response.headers.get("ETag")!;
      await response.arrayBuffer();
    }
    await setTimeout(1000);
  }
}

/** Trials per second over a whole sweep, which takes in every refresh that its dashboards cause. */
async function rate(client: Client, seed: number, dashboards: number): Promise<number> {
  const first = await submit(client, sweepOf(`timed-${seed}`, 100, seed));
  const open = Array.from({ length: dashboards }, () => watch(client, first.name));
  const last = await finished(client, first);
  // The analysis that follows a sweep's end must not fall into the next one's time.
  await Promise.all([...open, client.get("/sweeps/{sweep}/overview", { path: { sweep: first.name } })]);
  return (1000 * (last.done - first.done)) / (last.updatedAt - first.updatedAt);
}

async function slowdown(client: Client): Promise<Figure> {
  const pairs: { alone: number; watched: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    pairs.push({ alone: await rate(client, 10 + round, 0), watched: await rate(client, 20 + round, DASHBOARDS) });
  }
  const [alone, watched] = (["alone", "watched"] as const).map((side) =>
    rounded(median(pairs.map((pair) => pair[side]))),
  );
  return {
    name: `slowdown by ${DASHBOARDS} open dashboards`,
    samples: pairs.map((pair) => 100 * (1 - pair.watched / pair.alone)),
    unit: "%",
    target: { atMost: 10 },
    detail: `${alone} trials/s alone, ${watched} watched`,
  };
}
