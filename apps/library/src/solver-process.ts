// The program that workers start for each slot.
import { serveBatches } from "@sweeplab/worker/solver-process";
import { catalog } from "./catalog.ts";

await serveBatches(catalog);
