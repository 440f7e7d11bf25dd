import { shellWord } from "@sweeplab/core";
import type { WorkerBuild } from "./build-files.ts";
import { MARK } from "./protocol.ts";

/** The login shell may be csh or fish, which quote in their own ways, so all that it has to do is start `sh`. */
export const REMOTE_COMMAND = "exec sh";

const OLDEST_NODE = 20;

/**
 * What that `sh` reads from its standard input. It finds Node, and hands the connection to the installer. The braces
 * make it read the whole script before any part runs.
 *
 * nvm, conda and environment modules are often set up only for login or interactive shells. So without a fit Node, it
 * takes over the environment of each kind in turn. csh takes `-l` only alone, and then reads commands from its input.
 */
export const startScript = ({ installer, digest, archive }: WorkerBuild): string => String.raw`{
has_node() {
  version=$(node --version 2>/dev/null </dev/null) || return
  found="Node $version at $(command -v node)"
  major=${"$"}{version%%.*}
  [ "${"$"}{major#v}" -ge ${OLDEST_NODE} ] 2>/dev/null
}
show='exec /bin/sh -c "echo; echo \#begin; export -p; echo \#end"'
has_node_in() {
  eval "$(echo "$show" | "$SHELL" "$@" 2>/dev/null | sed -n -e '/^#begin$/,$p' -e '/^#end$/q')"
  has_node
}
found="no Node that runs"
if has_node || has_node_in -l || has_node_in -i -c "$show" || has_node_in -l -i -c "$show"; then
  exec node -e ${shellWord(installer)} ${digest} ${archive.length}
fi
echo
echo "${MARK} failed it has $found; install Node ${OLDEST_NODE} or later there, which nvm or conda can do without root"
exit 1
}
`;
