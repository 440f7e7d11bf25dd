import { execa } from "execa";

/** Whole-product tests go through the built command, so they start from a fresh build. */
export async function setup() {
  await execa("npm", ["run", "build"]);
}
