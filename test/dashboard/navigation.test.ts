import { expect, test } from "vitest";
import { dashboard } from "../support/browser.ts";
import { isFinished } from "../support/service.ts";
import { gridSweep } from "../support/sweeps.ts";

const { service, open } = await dashboard();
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
