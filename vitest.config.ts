import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const INTEGRATION = "test/integration/**/*.test.ts";

const unit = { name: "unit", include: ["test/**/*.test.ts"], exclude: [INTEGRATION], testTimeout: 60_000 };
const integration = { name: "integration", include: [INTEGRATION], testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      { test: { ...unit, hookTimeout: 60_000, maxWorkers: Math.min(8, availableParallelism()) } },
      // Browsers, servers and Spark each want every core.
      { test: { ...integration, fileParallelism: false, sequence: { groupOrder: 1 } } },
    ],
  },
});
