import { readFileSync } from "node:fs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../bench/support/service.ts";
import { PHONE } from "./support/browser.ts";
import { project } from "./support/product.ts";
import { cloud } from "./support/sweeps.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const base = { seeds: 1, budget: { evaluations: 100 }, instances: [cloud({ tasks: [10, 20], count: 2 })] };
const lambda = [1.02, 1.05, 1.1, 1.2, 1.5, 2, 2.5, 3];
const SWEEPS = {
  grid: {
    solvers: [
      { solver: "mqhoa", params: { lambda, population: [2, 3, 4, 6, 8, 12, 16, 24, 32, 48] } },
      { solver: "pso", name: "a-baseline-with-a-name-that-is-much-too-long-for-a-phone" },
    ],
    confirm: { by: "tasks", finalists: 2, seeds: 2 },
  },
  search: {
    solvers: [
      {
        solver: "mqhoa",
        params: {
          lambda: { min: 1.01, max: 3 },
          population: { min: 4, max: 64, type: "integer" },
          minScale: { min: 0.05, max: 1 },
        },
      },
      { solver: "min-min" },
    ],
    search: { strategy: "random", trials: 120 },
  },
  front: {
    objective: ["makespan", "cost"],
    instances: [cloud({ price: [2, 5, 9, 0.3, 1] })],
    solvers: [{ solver: "ga" }, { solver: "min-min" }],
  },
};

/** Runs in the page. Gives each label of the figures in view. */
function labelsShown() {
  const figures = [...document.querySelectorAll("figure > div > svg")].filter((svg) => svg.checkVisibility());
  return figures.flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    return [...svg.querySelectorAll("text")].map((label) => {
      const [{ a, b }, { left, right, width }] = [label.getScreenCTM(), label.getBoundingClientRect()];
      return {
        label: `${svg.closest("figure").id}: ${label.textContent}`,
        pixels: Number.parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b),
        isCut: width > 0 && (left < frame.left - 1 || right > frame.right + 1),
      };
    });
  });
}

test.each(Object.keys(SWEEPS))("the report of a %s can be read at 390 px", async (name) => {
  const user = project({ "s.yaml": { name, ...base, ...SWEEPS[name] } });
  await user.run("s.yaml", "--cores", 1);
  await user.sweeplab("report", name, "--out", "report.html");
  const page = await browser.newPage(PHONE);
  onTestFinished(() => page.close());
  await page.setContent(readFileSync(user.path("report.html"), "utf8"));

  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  const labels = await page.evaluate(labelsShown);
  expect(labels.length).toBeGreaterThan(20);
  expect(labels.filter(({ pixels, isCut }) => pixels < 10 || isCut)).toEqual([]);

  const tables = await page.locator(".scroll").evaluateAll((frames) =>
    frames.map((frame) => ({
      hiddenPixels: frame.scrollWidth - frame.clientWidth,
      hasHint: Number.parseFloat(getComputedStyle(frame.firstElementChild, "::before").paddingBottom) > 15,
    })),
  );
  expect(tables.some(({ hiddenPixels }) => hiddenPixels > 2)).toBe(true);
  expect(tables.filter(({ hiddenPixels, hasHint }) => (hasHint ? hiddenPixels === 0 : hiddenPixels > 2))).toEqual([]);
});
