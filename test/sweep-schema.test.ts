import { readFileSync } from "node:fs";
import { SourceDocument } from "@sweeplab/core";
import { Ajv } from "ajv";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";

const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync("dist/sweep.schema.json", "utf8")));
const accepts = (text: string): boolean => validate(new SourceDocument("s.yaml", text).data);

const examples = globSync("examples/**/*.{yaml,yml}");

it("the published schema accepts every example", () => {
  expect(examples.length).toBeGreaterThan(10);
  expect(examples.filter((path) => !accepts(readFileSync(path, "utf8")))).toEqual([]);
});

const GOOD = `seeds: 2
budget: { evaluations: 100 }
instances: [{ generate: cloud, tasks: 10 }, { file: a.csv, format: csv }]
solvers: [{ solver: mqhoa, params: { lambda: { min: 2, max: 3, step: 1 } } }]
search: { strategy: race, trials: 100 }`;

it.each(["seeds", "evaluations", "generate", "cloud", "tasks", "file", "format", "solvers", "params", "step", "race"])(
  "the published schema rejects a typo in %s",
  (word) => {
    expect([accepts(GOOD), accepts(GOOD.replace(word, word.slice(1)))]).toEqual([true, false]);
  },
);
