import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../bench/support/service.ts";
import { CLI, project } from "./product.ts";
import { startService } from "./service.ts";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

/** One service and one browser for a whole test file: `const { service, open } = await dashboard()` at its top. */
export async function dashboard(flags = []) {
  const user = project({}, CLI, afterAll);
  const [service, browser] = await Promise.all([startService(user, flags), launchChromium()]);
  afterAll(() => browser.close());

  /**
   * A signed-in tab with storage of its own, at a link such as "#/sql". `options` are those of a Playwright context.
   * The test fails on a script error, on blocked content and on a request to another origin.
   */
  async function open(address = "#/", { at = service, ...options } = {}) {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(60_000);
    const mishaps = [];
    context.on("weberror", (failure) => mishaps.push(failure.error().message));
    context.on("console", (message) => /Content Security Policy/.test(message.text()) && mishaps.push(message.text()));
    context.on("request", (request) => new URL(request.url()).origin === at.url || mishaps.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(mishaps).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(`${at.url}/#token=${at.token}`);
    await page.getByRole("heading", { name: "Sweeps", exact: true }).waitFor();
    await page.goto(`${at.url}/${address}`);
    return tabOf(page);
  }
  return { user, service, browser, open };
}

export function tabOf(page) {
  const byName = (role) => (name) => page.getByRole(role, { name, exact: true });
  return {
    page,
    link: byName("link"),
    button: byName("button"),
    /** The text of the file that `act` downloads. */
    async downloaded(act) {
      const [download] = await Promise.all([page.waitForEvent("download"), act()]);
      return readFileSync(await download.path(), "utf8");
    },
    /** Holds back the requests that match, as a slow network would, until the function that it gives is called. */
    async delay(pattern) {
      const gate = new AbortController();
      const opened = once(gate.signal, "abort");
      // The page may have given the request up by then.
      await page.route(pattern, (route) => opened.then(() => route.continue()).catch(() => {}));
      return () => gate.abort();
    },
  };
}
