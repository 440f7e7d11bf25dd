import { stringify } from "yaml";
import { tabOf } from "./browser.ts";

/** A tab, with the parts of the sweep editor. */
export function editorOf({ page }) {
  const box = page.getByRole("textbox", { name: "Sweep file" });
  const card = (name) => page.getByRole("region", { name, exact: true });
  return {
    ...tabOf(page),
    box,
    card,
    async write(sweep) {
      await box.press("Control+a");
      await page.keyboard.insertText(typeof sweep === "string" ? sweep : stringify(sweep));
    },
    async append(text) {
      await box.press("Control+End");
      await page.keyboard.type(text);
    },
    shows: (text) => box.filter({ hasText: text }).waitFor(),
    isReady: (name) => card("Check").getByText(`"${name}" is ready to run`).waitFor(),
  };
}

/** An instance file whose one task takes `seconds`. */
export const oneTask = (seconds) => JSON.stringify({ tasks: [{ length: seconds }], machines: [{ mips: 1 }] });

/** One trial for each file that matches, with its task's seconds as the value. */
export const overFiles = (name, file) => ({ name, instances: [{ file }], solvers: [{ solver: "fcfs" }] });
