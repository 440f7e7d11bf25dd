import { expect, test } from "vitest";
import { readHosts } from "./hosts.ts";

test("hosts are read from lists, lines and arrays, with their cores", () => {
  expect(readHosts(["a, me@b,", "4/c\r\n2/ssh://me@d:2222\n", "me@corp.example@fe80::1"])).toEqual([
    { destination: "a" },
    { destination: "me@b" },
    { destination: "c", cores: 4 },
    { destination: "ssh://me@d:2222", cores: 2 },
    { destination: "me@corp.example@fe80::1" },
  ]);
});

test.each([
  ["", "with commas between"],
  [[], "with commas between"],
  [[1], "with commas between"],
  ["a b", "with commas between"],
  ["4/", "with commas between"],
  ["a/4", "with commas between"],
  ["me@", "with commas between"],
  ["0/a", "from 1 to 1024 cores"],
  ["-v", "cannot begin with a dash"],
  ["2/me@-a", "cannot begin with a dash"],
  ["a:22", "write 22/a for that many cores, or ssh://a:22 for that port"],
  ["a,2/a", "name a once"],
])("%j is refused", (given, advice) => {
  expect(() => readHosts(given)).toThrow(advice);
});
