import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { project } from "./support/product.ts";

const sweep = (instance: string, params = "", rest = ""): string =>
  `instances: [{ ${instance} }]\nsolvers: [{ solver: mqhoa, params: { ${params} } }]\n${rest}`;

const SMALL = "generate: cloud, tasks: 5";
const FILE = sweep("file: data, mips: [1]");
const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

/** Nine levels, each of which names the one before nine times. */
const levels = (line: (level: number) => string): string => upTo(9).map(line).join("\n");
const ALIASES = `a0: &a0 [x]\n${levels((n) => `a${n}: &a${n} [${`*a${n - 1}, `.repeat(9)}]`)}`;
const ENTITIES = `<!DOCTYPE adag [<!ENTITY a0 "x">${levels((n) => `<!ENTITY a${n} "${`&a${n - 1};`.repeat(9)}">`)}]>`;

const FINE_GRID = "{ min: 2, max: 9, points: 100000 }";

it.each<[string, string, string, (() => string | Uint8Array)?]>([
  ["an alias bomb", "Excessive alias count", ALIASES],
  ["nested brackets", "100 levels", "[".repeat(4_000_000)],
  ["nested lists", "100 levels", "- ".repeat(2_000_000)],
  ["nested JSON", "tasks[0]: received [[[", FILE, () => `{"tasks":${"[".repeat(1e6)}${"]".repeat(1e6)}}`],
  ["a long sweep file", "may have 5000000", `#${"x".repeat(5_000_000)}`],
  [
    "a million faults",
    "leave out the quotation marks",
    FILE,
    () => JSON.stringify({ tasks: Array(1e6).fill({ length: "1" }) }),
  ],
  [
    "a grid of 10^15 cells",
    "the limit is 1,000,000",
    sweep(SMALL, `lambda: ${FINE_GRID}, minScale: ${FINE_GRID}, population: { min: 2, max: 100000, step: 1 }`),
  ],
  ["a range of 10^12 steps", "the limit is 1,000,000", sweep(SMALL, "lambda: { min: 2, max: 3, step: 1e-12 }")],
  ["a range of 10^12 points", "at most 100000", sweep(SMALL, "lambda: { min: 2, max: 3, points: 1e12 }")],
  [
    "25 million budgets",
    "the limit is 10000 budgets",
    sweep(SMALL, "", `budget: { evaluations: [${upTo(5000)}], seconds: [${upTo(5000)}] }`),
  ],
  ["a huge matrix", "the limit is 50000000", sweep("generate: braun, tasks: 2000000, machines: 10000")],
  ["too many instances", "may have 100000", sweep("generate: braun, tasks: 5, count: 10000")],
  ["too many large instances", "may take 4 GB", sweep("generate: grid, tasks: 100000, machines: 100, count: 99")],
  ["a header that lies", "its header says", sweep("file: data"), () => "2000000 25 0\n1\n2\n"],
  ["a gzip bomb", "unzips to more", FILE, () => Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(1e7, "1\n"))))],
  ["XML entities", "undefined entity", FILE, () => `${ENTITIES}<adag><job id="&a9;" runtime="1"/></adag>`],
  ["a long table", "3000000 lines", FILE, () => "1,2\n".repeat(4_000_000)],
])("%s is refused within a small heap", async (_, message, text, data) => {
  const { start } = project({ "s.yaml": text, data: data?.() ?? "" });
  const ending = await start(["run", "s.yaml"], { env: { NODE_OPTIONS: "--max-old-space-size=250" } });
  expect(ending).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
