import { expect, test } from "vitest";
import { causeKey, causeOf, commonText } from "./failure-cause.ts";

const after = (output: string, ending = "exited with status 1"): string =>
  causeOf(`the command ${ending}\ncall: run --rate 0.5\nlast output:\nepoch 3 error: 0.25\n${output}`).text;

const traceback = (last: string): string =>
  `Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    fit(rate)\n    ^^^^^^^^^\n${last}`;

test.each([
  [traceback("ZeroDivisionError: float division by zero"), "ZeroDivisionError: float division by zero"],
  [traceback("lib.Diverged: at step 3\nTry a lower rate."), "lib.Diverged: at step 3"],
  [traceback("AssertionError"), "AssertionError"],
  [
    `${traceback("KeyError: 'a'")}\n\nDuring handling of the above exception, another exception occurred:\n\n${traceback("ValueError: b")}`,
    "ValueError: b",
  ],
  [
    `${traceback("MemoryError")}\nException ignored in: <function A.__del__>\n${traceback("OSError: closed")}`,
    "MemoryError",
  ],
  [
    "a.js:1\nf()\n^\n\nError: ENOENT: no such file, open 'x'\n    at f (a.js:1:21) {\n  errno: -2,\n}\n\nNode.js v20.20.2",
    "Error: ENOENT: no such file, open 'x'",
  ],
  [
    "Error in f(1) : too high\nCalls: g -> f\nIn addition: Warning message:\nIn f(1) : w\nExecution halted",
    "Error in f(1) : too high",
  ],
  [
    "Error in solve.default(x) : \n  system is singular\nCalls: solve\nExecution halted",
    "Error in solve.default(x) : system is singular",
  ],
  [
    'Exception in thread "main" java.lang.RuntimeException: wrapped\n\tat A.main(A.java:3)\nCaused by: java.lang.ArithmeticException: / by zero\n\tat A.f(A.java:2)\n\t... 1 more',
    "java.lang.ArithmeticException: / by zero",
  ],
  ["run.sh: line 4: solver: command not found\ncleaning up", "run.sh: line 4: solver: command not found"],
  ["\u001b[31mfatal: no licence\u001b[0m", "fatal: no licence"],
  ["diverged", 'the command exited with status 1, after "diverged"'],
])("the cause of %j", (output, cause) => expect(after(output)).toBe(cause));

test("what a program printed does not hide a timeout or a crash", () => {
  expect(causeOf(`timed out after 2 s\ncall: x\nlast output:\n${traceback("KeyError: 1")}`).text).toBe(
    "timed out after 2 s",
  );
  expect(after("", "was ended by SIGSEGV")).toBe("the command was ended by SIGSEGV");
});

test("causes are alike when only their numbers differ", () => {
  const texts = ["OOM on GPU 0: 20.00 MiB at 0x7fa0, loss nan", "OOM on GPU 0: 1.5 GiB at 0x12ff, loss -1e-07"];
  expect(causeKey(texts[0])).toBe(causeKey(texts[1]));
  expect(commonText(texts)).toBe("OOM on GPU 0: N at N, loss N");
  expect(causeKey("shape (3,) is bad")).toBe(causeKey("shape (3, 40) is bad"));
  expect(causeKey("exited with status 13")).not.toBe(causeKey("exited with status 12"));
});

test("a unit that all share is kept", () => expect(commonText(["needs 3 MB", "needs 40 MB"])).toBe("needs N MB"));
