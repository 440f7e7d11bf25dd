// All that the dashboard needs to draw a report's figures in the browser.
export type * from "../figures/figure.ts";
export * from "../figures/parallel-lines.ts";
export * from "../figures/trial-set.ts";
export type { AddressOf } from "./links.ts";
export * from "./parallel-layout.ts";
export { svgOf } from "./svg.ts";
