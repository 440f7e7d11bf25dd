import { expect, test, vi } from "vitest";
import { SharedResults } from "./shared-results.ts";

function counting(cpuSeconds) {
  const computed = [];
  const request = (key, version) => ({
    key,
    version,
    async compute() {
      computed.push(`${key}${version}`);
      return { value: `${key}${version}`, cpuSeconds };
    },
  });
  return { computed, request };
}

test("clients that ask together share one computation", async () => {
  const { computed, request } = counting(1);
  const results = new SharedResults(0.1, 10);
  const answers = await Promise.all(Array.from({ length: 10 }, () => results.get(request("a", "1"))));
  expect(new Set(answers.map(({ value }) => value))).toEqual(new Set(["a1"]));
  expect(computed).toEqual(["a1"]);
});

test("a result is refreshed only after a rest that keeps to the share, and refreshes take turns", async () => {
  const { computed, request } = counting(1);
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  const results = new SharedResults(0.1, 10);
  await Promise.all([results.get(request("a", "1")), results.get(request("b", "1"))]);

  clock.mockReturnValue(9999);
  expect((await results.get(request("a", "2"))).value).toBe("a1");
  clock.mockReturnValue(10_000);
  expect([results.peek(request("a", "3")).value, results.peek(request("b", "3")).value]).toEqual(["a1", "b1"]);
  await vi.waitFor(() => expect(results.peek(request("a", "3")).value).toBe("a3"));
  expect(computed).toEqual(["a1", "b1", "a3"]);
  clock.mockRestore();
});
