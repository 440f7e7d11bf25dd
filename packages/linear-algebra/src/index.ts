export { Cholesky, rowStart } from "./cholesky.ts";
export * from "./conjugate-gradients.ts";
export { descend, type Evaluation } from "./descent.ts";
export { dot } from "./dot.ts";
