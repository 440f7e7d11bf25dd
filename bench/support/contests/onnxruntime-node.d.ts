// This release ships without declarations. It exports those of its dependency.
declare module "onnxruntime-node" {
  export * from "onnxruntime-common";
}
