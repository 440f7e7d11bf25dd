import { fileURLToPath } from "node:url";
import { shellWord } from "@sweeplab/core";

/** The build puts every entry point in one folder. */
const CLI = fileURLToPath(new URL("./cli.js", import.meta.url));

/** Runs this very sweeplab, with this very Node if the node has it. Other users may be able to read the script. */
export const jobScript = (invitation: string): string => `#!/bin/sh
node=${shellWord(process.execPath)}
sweeplab=${shellWord(CLI)}
[ -x "$node" ] || node=node
if ! command -v "$node" >/dev/null; then
  echo "error: this node has no Node.js; install it in a folder that the nodes share, and start the run with that"
  exit 2
elif [ ! -r "$sweeplab" ]; then
  printf 'error: this node cannot read %s; install sweeplab in a folder that the nodes share\\n' "$sweeplab"
  exit 2
fi
exec "$node" "$sweeplab" slurm-job ${shellWord(invitation)}
`;
