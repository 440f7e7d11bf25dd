import { writePythonStarter, writeStarter } from "@sweeplab/library";
import { tell } from "../terminal/tell.ts";

export default async function init(file: string, { python }: { python?: string }): Promise<void> {
  if (python === undefined) await writeStarter(file);
  else for (const note of await writePythonStarter(file, python)) tell(note);
  tell(`wrote ${file}; run it with: sweeplab run ${file}`);
}
