import { expect, it } from "vitest";
import { allottedGpus, devicesListedIn } from "./devices.ts";

it.each([
  [{ CUDA_VISIBLE_DEVICES: "2, GPU-8932f937,MIG-GPU-89/1/0" }, ["2", "GPU-8932f937", "MIG-GPU-89/1/0"]],
  [{ CUDA_VISIBLE_DEVICES: "0,-1,1" }, ["0"]],
  [{ CUDA_VISIBLE_DEVICES: "", SLURM_JOB_GPUS: "1" }, []],
  [{ CUDA_VISIBLE_DEVICES: "NoDevFiles" }, []],
  [{ SLURM_JOB_ID: "9", SLURM_JOB_GPUS: "1,3" }, ["1", "3"]],
  [{ SLURM_JOB_ID: "9" }, []],
])("%j allots %j", (env, ids) => expect(allottedGpus(env)).toEqual(ids));

it("lists a split GPU by its MIG instances", () => {
  const listing = `GPU 0: NVIDIA A100 (UUID: GPU-aa)
  MIG 3g.20gb     Device  0: (UUID: MIG-b1)
  MIG 3g.20gb     Device  1: (UUID: MIG-b2)
GPU 1: NVIDIA A100 (UUID: GPU-cc)
`;
  expect(devicesListedIn(listing).map(({ id }) => id)).toEqual(["MIG-b1", "MIG-b2", "1"]);
});
