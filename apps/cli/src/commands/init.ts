import { writeStarter } from "@sweeplab/library";
import { tell } from "../terminal/tell.ts";

export default async function init(file: string): Promise<void> {
  await writeStarter(file);
  tell(`wrote ${file}; run it with: sweeplab run ${file}`);
}
