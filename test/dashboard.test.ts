import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { launchChromium } from "../bench/support/service.ts";
import { project } from "./support/product.ts";
import { isFinished, startService } from "./support/service.ts";
import { endlessSweep, gridSweep } from "./support/sweeps.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

/** A browser that has opened the printed link. `mishaps` lists script errors, blocked content and requests to other origins. */
async function signedIn(flags = []) {
  const service = await startService(project(), flags, { env: {} });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && mishaps.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === service.url || mishaps.push(request.url()));
  await page.goto(service.link.href);
  await page.getByText("No sweeps yet").waitFor();
  const byName = (role) => (name) => page.getByRole(role, { name, exact: true });
  return { service, page, mishaps, link: byName("link"), button: byName("button") };
}

test("a sweep goes from the editor to a Gantt chart and a query, and is paused and resumed", async () => {
  const { service, page, mishaps, link, button } = await signedIn();
  expect(page.url()).toBe(`${service.url}/#/`);

  await link("New sweep").press("Enter");
  await page.getByText("is ready to run").waitFor();
  const editor = page.getByRole("textbox", { name: "Sweep file" });
  const text = stringify(endlessSweep("from-editor"));
  await editor.fill(text.replace("mqhoa", "mqoha"));
  await page.getByText("did you mean mqhoa?").waitFor();
  expect(await page.locator(".cm-lintRange-error").allTextContents()).toEqual(["- solver: mqoha"]);
  await editor.fill(stringify({ ...endlessSweep("with-file"), instances: [{ file: "a.json" }] }));
  await page.getByText("matches no file").waitFor();
  const buffer = Buffer.from(JSON.stringify({ tasks: [{ length: 1 }], machines: [{ mips: 1 }] }));
  await page.getByLabel("Add files").setInputFiles({ name: "a.json", mimeType: "application/json", buffer });
  await page.getByText('"with-file" is ready').waitFor();
  await editor.fill(text);
  await page.getByText('"from-editor" is ready').waitFor();
  await button("Estimate").press("Enter");
  await page.getByText("800,000").waitFor();
  await button("Submit").press("Enter");

  await page.getByText("provisional", { exact: true }).waitFor();
  const done = () => page.getByRole("progressbar").evaluate((bar) => bar.value);
  await expect.poll(done, { timeout: 60_000 }).toBeGreaterThan(await done());
  await page.getByRole("heading", { name: "Convergence by evaluations" }).waitFor();
  await button("Pause").press("Enter");
  await page.getByRole("heading", { name: "from-editor paused" }).waitFor();
  const paused = await service.get("sweeps/from-editor");
  expect([paused.state, paused.done]).toEqual(["paused", await done()]);

  await page.getByText(`first ${paused.done.toLocaleString("en")} trials`).waitFor();
  await page.locator(".heat-map a", { hasText: /^(?=.*lambda=1.5)(?=.*population=10)/ }).press("Enter");
  await page.getByRole("table", { name: "Trials" }).waitFor();
  await page.reload();
  const rows = page.getByRole("table", { name: "Trials" }).locator("tbody tr");
  await rows.first().waitFor();
  const headings = await page.getByRole("table", { name: "Trials" }).locator("thead a").allTextContents();
  const valuesOf = async (name) =>
    new Set(await rows.locator(`td:nth-child(${headings.indexOf(name) + 1})`).allTextContents());
  expect([await valuesOf("lambda"), await valuesOf("population")]).toEqual([new Set(["1.5"]), new Set(["10"])]);
  await rows.first().getByRole("link").press("Enter");
  await page.getByRole("img", { name: /The schedule of trial \d+/ }).waitFor();

  await link("SQL").press("Enter");
  await page.getByRole("textbox", { name: "Query" }).fill("SELECT count(*) AS trials FROM results");
  await page.keyboard.press("Control+Enter");
  expect(await page.getByRole("cell").textContent()).toBe(String(paused.done));
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download CSV").press("Enter")]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`trials\n${paused.done}\n`);
  for (const sample of await page.locator(".menu button").all()) {
    const [response] = await Promise.all([page.waitForResponse("**/api/query/preview"), sample.click()]);
    expect(response.status()).toBe(200);
  }

  await link("Sweeps").press("Enter");
  await link("from-editor").press("Enter");
  await button("Resume").press("Enter");
  await expect.poll(done, { timeout: 60_000 }).toBeGreaterThan(paused.done);
  await link("Workers").press("Enter");
  await link("from-editor").waitFor();
  expect(mishaps).toEqual([]);

  service.child.kill();
  await page.getByRole("alert").getByText("cannot reach").waitFor();
});

test("users' text stays text, in names, figures and errors", async () => {
  const { service, page, mishaps, link } = await signedIn(["--allow-code"]);
  const markup = '"><img id=injected src=x>';
  const form = new FormData();
  const solvers = [{ name: markup, module: "./mine.js", params: { a: [markup, "b"], c: [1, 2] } }];
  form.append(
    "sweep",
    new Blob([JSON.stringify({ name: markup, problem: "custom", instances: [markup], seeds: 2, solvers })]),
    "s.json",
  );
  const code =
    "export default ({ params: { a, c }, seed }) => { if (a !== 'b' && c === 2) throw new Error(a); return c + seed; }";
  form.append("file", new Blob([code]), "mine.js");
  await service.post("sweeps", form);
  await service.when(markup, isFinished);

  const shows = async (selector) => {
    await page.locator(selector, { hasText: markup }).first().waitFor();
    expect(await page.locator("#injected").count()).toBe(0);
  };
  await link(markup).click();
  await shows(".heat-map svg");
  await link("Statistics").click();
  await shows("td");
  await link("Trials").click();
  await shows("td.bad");
  await page.locator(".notice.bad a").click();
  await shows("pre.bad");
  expect(mishaps).toEqual([]);
});

test("a race shows its best parameters to paste, and the samples follow its direction", async () => {
  const { service, page, link, button } = await signedIn();
  const solvers = [{ solver: "mqhoa", params: { population: { min: 2, max: 40, type: "integer" } } }];
  const search = { strategy: "race", trials: 100 };
  await service.post("sweeps", { ...gridSweep("raced"), objective: "utilisation", solvers, search });
  await service.when("raced", isFinished);
  await link("raced").click();
  const [{ params }] = (await service.get("sweeps/raced/report")).tuned;
  expect(parse(await page.locator("pre").textContent()).params).toEqual(params);

  await link("SQL").click();
  const [response] = await Promise.all([
    page.waitForResponse("**/api/query/preview"),
    button("The best trial on each instance").click(),
  ]);
  const highest = await service.post("query", { sql: "SELECT instance, max(value) AS value FROM results GROUP BY 1" });
  const { columns, rows } = await response.json();
  const valueAt = columns.findIndex(({ title }) => title === "value");
  expect(rows.map((row) => Number(row[valueAt]))).toEqual(highest.body.map(({ value }) => value));
});

test("another site cannot act through a signed-in browser", async () => {
  const { service, page, button } = await signedIn();
  await service.post("sweeps", endlessSweep("long"));
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<p>Another site"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close().closeAllConnections());

  // Another port of the same host is the hardest case, since cookies would not tell the two apart.
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const outcomes = await page.evaluate(
    async ([url, body]) => {
      const send = (path, init) =>
        fetch(`${url}/api/${path}`, { method: "POST", credentials: "include", ...init }).then(
          () => "answered",
          () => "blocked",
        );
      const frame = Object.assign(document.createElement("iframe"), { src: url });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      await send("sweeps/long/cancel", { mode: "no-cors" });
      await send("sweeps", { mode: "no-cors", body });
      return [
        await send("sweeps", { method: "GET" }),
        await send("sweeps", { headers: { Authorization: "Bearer x" } }),
      ];
    },
    [service.url, JSON.stringify(gridSweep("forged"))],
  );
  expect(outcomes).toEqual(["blocked", "blocked"]);
  expect(page.frames().map((frame) => frame.url())).not.toContain(`${service.url}/`);
  expect(await service.get("sweeps")).toMatchObject([{ name: "long", state: "running" }]);

  await page.goto(`${service.url}/#token=wrong`);
  await page.getByText("wrong or out of date").waitFor();
  await page.goto(`${service.url}/#/`);
  await button("Sign out").click();
  await page.getByLabel("Token").fill(service.link.hash.replace("#token=", ""));
  await button("Sign in").click();
  await page.getByRole("link", { name: "long" }).waitFor();
});
