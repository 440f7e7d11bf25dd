import { expect, it } from "vitest";
import { parse } from "yaml";
import { Layout } from "./layout.ts";
import { moverOf } from "./moves.ts";
import { rewriteSweepFile } from "./sweep-file.ts";

const move = moverOf([
  ["/proj", "."],
  ["/proj/big set", "./set"],
  ["~/data", "./outside/data"],
]);

it.each([
  ["--in=/proj/a.csv -I/proj", "--in=./a.csv -I."],
  ["cat '/proj/big set/a' ~/data/b", "cat './set/a' ./outside/data/b"],
  ["/project /proj.old /other/proj x/proj", "/project /proj.old /other/proj x/proj"],
])("moves the paths in %s", (text, moved) => {
  expect(move(text)).toBe(moved);
});

it("starts a bundle as high as relative paths lead, and keeps every path inside it", () => {
  const layout = new Layout("/home/a/exp", ["$(dirname $0)/../bin/x", "../../../node_modules/p/index.js"]);
  expect(["/home/a/exp", "/home/a/bin/x", "/etc/x"].map((path) => layout.placeOf(path))).toEqual([
    "exp",
    "bin/x",
    "outside/etc/x",
  ]);
  expect(layout.reach("outside/etc/x")).toBe("../outside/etc/x");
  expect(layout.resolve("../../../node_modules/p/index.js")).toBe("/home/a/exp/node_modules/p/index.js");
});

it("rewrites a sweep file, keeping its numbers as written and what its aliases stand for", () => {
  const definition = `name: old
search: {strategy: race, trials: 9, from: earlier}
solvers:
  - &first
    command: [run, /proj/a.csv, 1.0, "2", 3.10, 010]
    files: [conf]
    params:
  - <<: *first
    name: second
  - name: third
    command: [run]
`;
  const entries = new Map([
    [1, { files: ["./a.csv"] }],
    [2, { inPlace: true as const }],
  ]);
  const text = rewriteSweepFile(definition, { name: "12", move, entries });
  expect(text).toContain('[run, ./a.csv, 1.0, "2", 3.10, 010]');
  const { name, search, solvers } = parse(text, { merge: true });
  expect({ name, search }).toEqual({ name: "12", search: { strategy: "race", trials: 9 } });
  expect(solvers).toMatchObject([{ files: ["conf"], params: null }, { files: ["conf", "./a.csv"] }, { inPlace: true }]);
});
