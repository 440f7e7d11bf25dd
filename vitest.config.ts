import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Faults, other hosts, and long sequences of runs. They take longer than all the other tests together. */
const LONG = "test/long/*.test.ts";
const globalSetup = "test/support/build.ts";

export default defineConfig({
  test: {
    // Most whole-product tests wait on processes and leases rather than compute.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Loading the workspaces again for each file would take longer than most of its tests.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["{apps,packages}/*/src/**/*.test.ts"] } },
      { extends: true, test: { name: "product", include: ["test/**/*.test.ts"], exclude: [LONG], globalSetup } },
      // Projects start in the order of their names, so the longest files do not come last.
      { extends: true, test: { name: "long", include: [LONG], globalSetup } },
    ],
  },
});
