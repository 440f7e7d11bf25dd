// The parts of checking for changes that run in a worker's solver processes. They load only when a run asks for them.
import type { BlobSource, InputCheck, LoadedSolver, Params } from "@sweeplab/core";
import { InputWatch } from "./input-watch.ts";
import { surveySurroundings } from "./surroundings.ts";

const parse = (content: Uint8Array) => JSON.parse(new TextDecoder().decode(content));

export async function loadWatch(
  hash: string,
  blobs: BlobSource,
): Promise<(params: Params, instance: unknown) => Promise<InputCheck>> {
  const watch = new InputWatch(parse(await blobs(hash)));
  return (params, instance) => watch.begin(params, instance);
}

export async function loadSurveyor(hash: string, blobs: BlobSource): Promise<LoadedSolver> {
  const request = parse(await blobs(hash));
  const solve = async (): Promise<object> => {
    const { stamps: _, ...surroundings } = await surveySurroundings(request);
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
