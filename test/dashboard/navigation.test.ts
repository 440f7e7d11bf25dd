import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { project } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { isFinished, startService } from "../support/service.ts";
import { cloud, gridSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard();
await service.post("sweeps", { ...gridSweep(), name: "grid" });
await service.when("grid", isFinished);

test("Back and reload return to the same place, with the keyboard on the link that was followed", async () => {
  const { page } = await open("#/sweeps/grid/trials", { viewport: { width: 900, height: 400 } });
  const last = page.getByRole("table", { name: "Trials" }).locator("tbody tr").last().getByRole("link").first();
  const top = () => page.evaluate(() => scrollY);
  await last.focus();
  const before = await top();
  expect(before).toBeGreaterThan(300);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: /^Trial \d/ }).waitFor();
  expect(await top()).toBe(0);

  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await last.and(page.locator(":focus")).waitFor();
    await expect.poll(top).toBe(before);
  }
});

const tiny = (name) => ({ name, instances: [cloud({ tasks: 5 })], solvers: [{ solver: "fcfs" }] });
const LONG_NAME = "n".repeat(200);
const ODD_NAMES = ["..", ".", "a%2Fb 100%", "why? #1", LONG_NAME];
for (const name of ODD_NAMES) await service.post("sweeps", tiny(name));

test("a sweep of any name has a page, and works with --server", async () => {
  const { page, link } = await open();
  for (const name of ODD_NAMES) {
    await link(name).click();
    await page.getByRole("heading", { name: `${name} finished` }).waitFor();
    await page.goBack();
  }
  const server = `${service.url}/#token=${service.token}`;
  const { stdout } = await user.sweeplab("status", "..", "--json", "--server", server);
  expect(JSON.parse(stdout)).toMatchObject([{ name: "..", done: 1 }]);
});

test("a long name pushes nothing out of view, and a table that is too wide says so", async () => {
  const { page, link } = await open("#/", PHONE);
  const hiddenWidth = () => page.locator(".scroll").evaluate((frame) => frame.scrollWidth - frame.clientWidth);
  const hintHeight = () =>
    page
      .locator(".scroll > div")
      .evaluate((inner) => Number.parseFloat(getComputedStyle(inner, "::before").paddingBottom));
  await link(LONG_NAME).waitFor();
  expect([await hiddenWidth(), await hintHeight()]).toEqual([0, 0]);
  await page.goto(`${service.url}/#/sweeps/grid/trials`);
  await page.getByRole("table", { name: "Trials" }).waitFor();
  expect(await hintHeight()).toBeGreaterThan(20);
  await page.setViewportSize({ width: 1000, height: 800 });
  await page.goBack();
  await link(LONG_NAME).waitFor();
  expect(await hiddenWidth()).toBe(0);
});

test("the filter takes fast typing, fetches only what it shows, and is still there after Back", async () => {
  const { page, link } = await open();
  const filter = page.getByRole("searchbox");
  const answer = page.waitForResponse(/name=GRID&/);
  await filter.pressSequentially("GRID");
  expect(await (await answer).json()).toMatchObject({ sweeps: [{ name: "grid" }], matching: 1, total: 6 });
  await link("grid").click();
  await page.goBack();
  await page.getByText("1 of 6 sweeps matches").waitFor();
  expect(await filter.inputValue()).toBe("GRID");
});

test("the list says why a sweep is not moving", async () => {
  const idle = await startService(project(), ["--redis", (await startRedis()).url, "--cores", 0]);
  await idle.post("sweeps", tiny("stuck"));
  const { page } = await open("#/", { at: idle });
  await page.getByRole("row", { name: /stuck.* waiting .*waiting for a worker/ }).waitFor();
});

test("two downloads at once give two files, also after leaving the page", async () => {
  const { page, link, button, delay } = await open("#/sweeps/grid");
  const files = [];
  page.on("download", (download) => files.push(download.suggestedFilename()));
  const release = await delay(/\/(report|export)\?/);
  await button("Download report").dblclick();
  await button("Download CSV").click();
  await link("Workers").click();
  release();
  await expect.poll(() => files.toSorted(), { timeout: 60_000 }).toEqual(["grid.csv", "grid.html"]);
});

test("a slow answer never lands on another page, and a failed refresh keeps what was shown", async () => {
  const { page, link, delay } = await open();
  const release = await delay(/api\/sweeps\/grid$/);
  await link("grid").click();
  await page.goBack();
  await link("why? #1").click();
  const heading = page.getByRole("heading", { name: "why? #1 finished" });
  await heading.waitFor();
  release();

  await page.route("**/api/**", (route) => route.abort());
  await page.getByRole("alert").getByText("Not up to date").waitFor();
  expect(await heading.isVisible()).toBe(true);
  await page.unroute("**/api/**");
  await page.getByRole("alert").waitFor({ state: "detached" });
});
