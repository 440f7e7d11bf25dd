// The parts of checking for changes that run in a worker's solver processes. They load only when a run asks for them.
import { type BlobSource, type InputCheck, type LoadedSolver, Memo, type Params } from "@sweeplab/core";
import { locateData } from "@sweeplab/user-solvers";
import { listingOf } from "./files/fingerprints.ts";
import { stampsOf } from "./files/stamps.ts";
import type { DataRequest } from "./identity/data.ts";
import { checkAgreement } from "./surroundings/agreement.ts";
import { surveySurroundings } from "./surroundings/surveyor.ts";
import { InputWatch, type WatchList } from "./watching/input-watch.ts";

/** As it was before any solver's module could change it. */
const ENV = { ...process.env };

/** A listing comes back as a trial's metrics, which may take a million characters. */
const PAGE_CHARACTERS = 900_000;

export type DataPageRequest = DataRequest & { from: number };

export interface DataPage {
  page: [name: string, hash: string][];
  /** Where the next page starts, if there is one. */
  next?: number;
}

const parse = (content: Uint8Array) => JSON.parse(new TextDecoder().decode(content));

export async function loadWatch(
  hash: string,
  blobs: BlobSource,
): Promise<(params: Params, instance: unknown) => Promise<InputCheck>> {
  const list: WatchList = parse(await blobs(hash));
  const watch = new InputWatch(list);
  // Before the solver loads, since it may read its data once and keep it.
  await watch.checkData();
  let unchecked = list.expected;
  return async (params, instance) => {
    const check = await watch.begin(params, instance);
    if (unchecked) checkAgreement(unchecked.references, await surveySurroundings(unchecked.request, new Memo(), ENV));
    unchecked = undefined;
    return check;
  };
}

export async function loadSurveyor(hash: string, blobs: BlobSource): Promise<LoadedSolver> {
  const request = parse(await blobs(hash));
  const solve = async (): Promise<object> => {
    if ("data" in request) return { value: 0, ...(await listData(request)) };
    const { stamps: _, ...surroundings } = await surveySurroundings(request, new Memo(), ENV);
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

async function listData({ data, folders, from }: DataPageRequest): Promise<DataPage> {
  const path = locateData(data, folders);
  const rest = Object.entries(await listingOf(path, stampsOf(path))).slice(from);
  let characters = 0;
  const count = rest.findIndex((file) => {
    characters += JSON.stringify(file).length + 1;
    return characters > PAGE_CHARACTERS;
  });
  return count < 0 ? { page: rest } : { page: rest.slice(0, count), next: from + count };
}
