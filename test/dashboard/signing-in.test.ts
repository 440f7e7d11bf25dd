import { expect, test } from "vitest";
import { dashboard } from "../support/browser.ts";
import { project } from "../support/product.ts";
import { startService } from "../support/service.ts";

const { open } = await dashboard();

test("after a restart the tabs say that the token is out of date, take the new link, and carry on", async () => {
  const user = project();
  let service = await startService(user, [], { env: {} });
  async function restart() {
    service.child.kill();
    await service.child;
    service = await startService(user, ["--port", service.link.port], { env: {} });
  }
  const { page } = await open("#/sql", { at: service });
  const editor = page.getByRole("textbox", { name: "Query" });
  await editor.fill("SELECT 'unsent'");
  const other = await page.context().newPage();
  await other.goto(`${service.url}/#/workers`);
  await other.getByRole("table", { name: "Workers" }).waitFor();
  const warning = (tab) => tab.getByRole("dialog", { name: "Your token is out of date" });

  const oldLink = service.link.href;
  await restart();
  await editor.press("Control+Enter");
  await Promise.all([warning(page).waitFor(), warning(other).waitFor()]);
  await page.keyboard.insertText(oldLink);
  await page.keyboard.press("Enter");
  await page.getByText("That token is wrong or out of date").waitFor();
  await page.keyboard.insertText(` ${service.link.href} `);
  await page.keyboard.press("Enter");
  await page.getByRole("cell", { name: "unsent" }).waitFor();
  await editor.and(page.locator(":focus")).waitFor();
  await warning(other).waitFor({ state: "detached" });

  await restart();
  await warning(other).waitFor();
  await other.goto(service.link.href);
  await warning(other).waitFor({ state: "detached" });
  await other.getByRole("alert").waitFor({ state: "detached" });
  expect(other.url()).toBe(`${service.url}/#/workers`);

  await other.goto(oldLink);
  await other.getByRole("alert").getByText("out of date").waitFor();
  await other.reload();
  await other.getByRole("table", { name: "Workers" }).waitFor();
});
