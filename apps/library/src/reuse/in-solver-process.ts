// The parts of checking for changes that run in a worker's solver processes. They load only when a run asks for them.
import type { BlobSource, InputCheck, LoadedSolver, Params } from "@sweeplab/core";
import { checkAgreement } from "./surroundings/agreement.ts";
import { surveySurroundings } from "./surroundings/surroundings.ts";
import { InputWatch, type WatchList } from "./watching/input-watch.ts";

/** As it was before any solver's module could change it. */
const ENV = { ...process.env };

const parse = (content: Uint8Array) => JSON.parse(new TextDecoder().decode(content));

export async function loadWatch(
  hash: string,
  blobs: BlobSource,
): Promise<(params: Params, instance: unknown) => Promise<InputCheck>> {
  const list: WatchList = parse(await blobs(hash));
  const watch = new InputWatch(list);
  let unchecked = list.expected;
  return async (params, instance) => {
    const check = await watch.begin(params, instance);
    if (unchecked) checkAgreement(unchecked.surroundings, await surveySurroundings(unchecked.request, ENV));
    unchecked = undefined;
    return check;
  };
}

export async function loadSurveyor(hash: string, blobs: BlobSource): Promise<LoadedSolver> {
  const request = parse(await blobs(hash));
  const solve = async (): Promise<object> => {
    const { stamps: _, ...surroundings } = await surveySurroundings(request, ENV);
    return { value: 0, surroundings };
  };
  return {
    name: "the survey",
    version: 1,
    description: "",
    parameters: {},
    deterministic: false,
    isSingleUse: true,
    solve,
  };
}
