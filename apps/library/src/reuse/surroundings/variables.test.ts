import { expect, test } from "vitest";
import { relevantVariables } from "./variables.ts";

const lastingOf = (names: string): string[] =>
  relevantVariables(Object.fromEntries(names.split(" ").map((name) => [name, "BATCH"]))).map(([name]) => name);

test.each([
  ["a terminal", "TERM TERM_PROGRAM COLORTERM COLUMNS WINDOWID LS_COLORS COMMAND_MODE ORIGINAL_XDG_CURRENT_DESKTOP"],
  ["tmux and screen", "TMUX TMUX_PANE TERM_PROGRAM_VERSION STY WINDOW TERMCAP"],
  ["an SSH login", "SSH_CLIENT SSH_AUTH_SOCK SSH_TTY DISPLAY XDG_SESSION_ID MOTD_SHOWN SELINUX_ROLE_REQUESTED"],
  ["a Slurm job", "SLURM_JOB_ID SLURMD_NODENAME SALLOC_ACCOUNT SRUN_DEBUG ENVIRONMENT HOSTNAME TMPDIR"],
  ["Slurm's settings for MPI", "HYDRA_BOOTSTRAP I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS PRTE_MCA_plm_slurm_args"],
])("the variables of %s bear on no result", (_, names) => {
  expect(lastingOf(names)).toEqual([]);
});

test("unknown variables may, and so may those that choose an interpreter or its threads", () => {
  const names = "FOO PYENV_VERSION OMP_NUM_THREADS HYDRA_FULL_ERROR";
  expect(lastingOf(names)).toEqual(names.split(" "));
});
