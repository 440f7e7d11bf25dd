import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: "packages/store/src/schema/index.ts",
  out: "packages/store/src/migrations",
});
