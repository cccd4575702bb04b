import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** What needs a server, a browser or public data, and the simulations, which are too long for every run. */
const INTEGRATION = "test/{integration,simulations}/**/*.test.ts";

const unit = { name: "unit", include: ["test/**/*.test.ts"], exclude: [INTEGRATION], testTimeout: 60_000 };
const integration = { name: "integration", include: [INTEGRATION], testTimeout: 600_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      // Loading the source anew for each file would take a fifth of the time.
      { test: { ...unit, hookTimeout: 60_000, isolate: false, maxWorkers: Math.min(8, availableParallelism()) } },
      // Browsers, servers and Spark each take much memory.
      { test: { ...integration, maxWorkers: 2, sequence: { groupOrder: 1 } } },
    ],
  },
});
