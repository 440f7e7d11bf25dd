import { join } from "node:path";
import { describe } from "vitest";

const folder = process.env.SWEEPLAB_DATA;

/** A suite that needs the public reference data, and is shown as skipped unless SWEEPLAB_DATA names its folder. */
export const describeWithData = describe.skipIf(!folder);

export const dataPath = (...parts: string[]) => join(folder ?? "", ...parts);
