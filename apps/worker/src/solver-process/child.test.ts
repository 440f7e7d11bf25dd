import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Child } from "./child.ts";

it("leaves no files behind when the system refuses the process", () => {
  const folder = mkdtempSync(join(tmpdir(), "child-"));
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const descriptors = readdirSync("/dev/fd").length;
  expect(() => new Child("unused.js", 1e9, { NAME: "no variable can hold \0" })).toThrow("null bytes");
  expect(readdirSync(folder)).toEqual([]);
  expect(readdirSync("/dev/fd")).toHaveLength(descriptors);
});
