export * from "./conjugate-gradients.ts";
