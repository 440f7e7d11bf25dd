import { expect, it } from "vitest";
import { SourceDocument } from "./document.ts";

const read = (text: string): unknown => new SourceDocument("f", text).data;

it.each([
  ["a: [1,500,2]", [1, 500, 2]],
  ["a: [1,500,\n  2]", [1, 500, 2]],
  [
    "a: [[1,2], [3,4]]",
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ["a: [0.5,0.25, 1]", [0.5, 0.25, 1]],
  ["a: 1e4", 10_000],
  ["a: the “best” one", "the “best” one"],
  ["b: &b { x: 1, y: 2 }\na: { <<: *b, y: 3 }", { x: 1, y: 3 }],
])("reads %j", (text, a) => {
  expect(read(text)).toMatchObject({ a });
});

it.each([
  ["a: 1\nb: [1,700, 2,800]", "f:2: 1,700 could be one number or two"],
  ["a: [1,000]", "1,000 could be one number or two"],
  ["a: [1700, 2800,5]", "2800,5 could be one number or two"],
  ["a: { b: 2,500 }", "2,500 could be one number or two"],
  ["a: “b”", "curly quotation marks"],
  ["a: *.csv", 'write "*.csv"'],
  ['a: "C:\\Users"', "write paths with /"],
  ["a:\n\tb: 1", "indent with spaces"],
  ["a:1\nb: 2", "put a space after the colon"],
  ["a = 1\nb: 2", "without ="],
  ["a:\u00a01\nb: 2", "a special space"],
  ["a: 1\nb: 2\na: 3", "f:3: a is given twice"],
  ["a: 1\n---\na: 2", "f:2: a second document"],
  ["a\0:\0", "save it as UTF-8"],
])("names the cause in %j", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
