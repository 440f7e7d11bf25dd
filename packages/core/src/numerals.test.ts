import fc from "fast-check";
import { expect, it } from "vitest";
import { canonicalJson } from "./identity.ts";
import { asReal, numberWritten, plainValue, textOf } from "./numerals.ts";
import { paramsFromJson, paramsToJson } from "./parameters.ts";

it.each(["1.0", "3.10", "3.1", "9007199254740993", "1e3", "1E-3", "-0.0", "-0", "10"])("keeps %s", (text) => {
  const params = { x: numberWritten(text), text };
  expect(paramsToJson(params)).toBe(`{"text":"${text}","x":${text}}`);
  expect(paramsFromJson(paramsToJson(params))).toEqual(params);
  expect([textOf(params.x), plainValue(params.x)]).toEqual([text, Number(text)]);
});

it("writes a real with a point or an exponent", () => {
  expect([0, -2, 0.5, 1e21].map((value) => textOf(asReal(value)))).toEqual(["0.0", "-2.0", "0.5", "1e+21"]);
});

it("stores all other params as plain JSON does, and reads them back", () => {
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "1.0", ":", ",", "\n", "a", 'x"\uFDD01.0') });
  const value = fc.oneof(text, fc.boolean(), fc.double({ noNaN: true, noDefaultInfinity: true }));
  fc.assert(
    fc.property(fc.dictionary(text, value), (params) => {
      expect(paramsToJson(params)).toBe(canonicalJson(params));
      expect(paramsFromJson(paramsToJson(params))).toEqual(JSON.parse(canonicalJson(params)));
    }),
    { seed: 1 },
  );
});
