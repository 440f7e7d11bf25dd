import { execa } from "execa";

/** Whole-product tests go through the built command, so they start from a fresh build. */
export async function setup() {
  // Node parses these certificates at every start, and the tests start it thousands of times but reach no outside host.
  delete process.env.NODE_EXTRA_CA_CERTS;
  await execa("npm", ["run", "build"]);
}
