import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { type Benchmark, describeFigure } from "./figure.ts";

const folder = new URL("./topics/", import.meta.url);
const topics = readdirSync(folder).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : topics;

const unknown = chosen.find((topic) => !topics.includes(topic));
if (unknown) throw new Error(`there is no benchmark "${unknown}"; use any of: ${topics.join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const topic of chosen) {
  console.log(`\n${topic}`);
  const { default: measure }: { default: Benchmark } = await import(new URL(`${topic}.ts`, folder).href);
  for (const figure of await measure()) console.log(describeFigure(figure));
}
