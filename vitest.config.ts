import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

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
      {
        extends: true,
        test: { name: "product", include: ["test/**/*.test.ts"], globalSetup: "test/support/build.ts" },
      },
    ],
  },
});
