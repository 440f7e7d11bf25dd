import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generateInstances, type Instance, lowerBound, readInstance } from "@sweeplab/scheduling";

export interface BraunMatrix {
  class: string;
  tasks: number;
  machines: number;
  /** A public instance of that class and size in SWEEPLAB_DATA's `braun/`. Without it, one is generated. */
  file?: string;
  seed?: number;
}

export async function braunInstance({ file, ...entry }: BraunMatrix): Promise<{ name: string; instance: Instance }> {
  const folder = process.env.SWEEPLAB_DATA;
  const size = `${entry.tasks} × ${entry.machines}`;
  if (file && folder) {
    const { instance } = await readInstance(file, readFileSync(join(folder, "braun", file)));
    return { name: `${file}, ${size}`, instance };
  }
  const { instance } = generateInstances({ generate: "braun", seed: 2027, ...entry })[0]!;
  return { name: `a generated ${entry.class}, ${size}`, instance };
}

/** How far a makespan is above the instance's lower bound, in percent. */
export const gapOf = (makespan: number, instance: Instance): number => 100 * (makespan / lowerBound(instance) - 1);

/** For a peer's standard input. */
export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
