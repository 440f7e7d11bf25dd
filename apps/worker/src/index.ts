export { type GpuIds, HostGpus } from "./gpus/host-gpus.ts";
export { memoryShare } from "./host.ts";
export { SolverProcess } from "./solver-process/handle.ts";
export { Worker, type WorkerOptions } from "./worker.ts";
