import { hashBytes } from "@sweeplab/core";

/** Variables that describe a login, a terminal, a desktop or a batch job, and so differ from one login to the next. */
const SESSION_VARIABLES = [
  // Shells and logins. PATH is judged by the programs that it leads to.
  String.raw`_.*|PATH|PWD|OLDPWD|SHLVL|SHELL|HOME|USER(NAME)?|LOGNAME|MAIL|HOST(NAME)?|TMP(DIR)?|TEMP|PS\d|PROMPT_(COMMAND|DIRTRIM)`,
  "HIST(FILE|SIZE|FILESIZE|CONTROL|IGNORE|TIMEFORMAT)|LESS(OPEN|CLOSE|HISTFILE|_.*)?",
  "BASH_.*|ZSH.*|ZDOTDIR|USER_ZDOTDIR|SUDO_.*|MOTD_SHOWN|RANDOM|SECONDS|EDITOR|VISUAL|BROWSER|.*PAGER|MANPATH|INFOPATH",
  "LANG(UAGE)?|LC_.*|STARSHIP_.*|ATUIN_.*|DIRENV_.*|P9K_.*|FNM_.*|MISE_.*|npm_.*|NODE|INIT_CWD|.*_ASKPASS.*|.*_(PROXY|proxy)",
  // What environment managers keep in order to switch back.
  String.raw`CONDA_(SHLVL|PREFIX_\d+|STACKED_\d+|PROMPT_MODIFIER|EXE|PYTHON_EXE|DEFAULT_ENV|BACKUP_.*)|.*_CONDA_BACKUP|MAMBA_.*`,
  "VIRTUAL_ENV_(DISABLE_)?PROMPT|(PYENV|RBENV)_(SHELL|DIR|HOOK_PATH)|NVM_.*|LMOD_.*|MODULES_.*|.*_modshare|PIPENV_ACTIVE|POETRY_ACTIVE",
  // Terminals and editors.
  "TERM(INFO|CAP|INAL|INATOR)?(_.*)?|(.*_)?TTY|COLOR(TERM|FGBG)|(LS_?|CLI|NO_|FORCE_|GREP_)COLORS?",
  "COLUMNS|LINES|TMUX.*|STY|WINDOW(ID|PATH)?|ZELLIJ.*|BYOBU.*|VTE_.*|VSCODE_.*|CURSOR_.*|INSIDE_EMACS|N?VIM.*",
  "(ITERM|KITTY|ALACRITTY|WEZTERM|KONSOLE|GHOSTTY|WARP|TILIX|XTERM|WT|WSL|JPY|JUPYTER)_.*|WSLENV",
  // Remote sessions and desktops.
  "SSH_.*|MOSH_.*|KRB5CCNAME|GPG_.*|.*SESSION.*|.*DISPLAY|XAUTHORITY|(XDG|DBUS|GNOME|KDE|GTK|GIO|QT|DESKTOP|XPC|SYSTEMD)_.*",
  "INVOCATION_ID|JOURNAL_STREAM|.*_P?PID|MANAGERPID|.*_SOCK(ET)?|MEMORY_PRESSURE_.*",
  "SELINUX_.*|ORIGINAL_XDG_.*|GDK_.*|CHROME_DESKTOP|COMMAND_MODE|LaunchInstanceID",
  // Batch jobs and continuous integration.
  "(SLURMD?|SBATCH|SRUN|SALLOC|SQUEUE|SINFO|SACCT|PBS|SGE|LSB|LSF|PMIX?|OMPI|KUBERNETES|GITHUB|RUNNER|CI)_.*|CI|(BUILD|JOB)_(ID|NUMBER|NAME|URL|TAG)",
  "(I_MPI_)?HYDRA_(BOOTSTRAP.*|LAUNCHER.*)|PRTE_MCA_plm_.*",
  "(CUDA|ROCR)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK",
  // Our own.
  "SWEEPLAB_.*|SOLVER_PROCESS_TREES|PYTHONUNBUFFERED|NODE_CHANNEL_.*",
];
const SESSION_VARIABLE = new RegExp(`^(${SESSION_VARIABLES.join("|")})$`);

/** Variables that say what a host has or where it keeps things, and so differ among the workers of one run. */
const HOST_VARIABLES = [
  "(.*_)?N?(THREADS?|CORES|CPUS|GPUS?|PROCS?|JOBS|WORKERS|DEVICES?)|(OMP|KMP|MKL|NCCL|CUDA|NVIDIA)_.*|LOKY_.*|UV_THREADPOOL_SIZE",
  "(.*_)?(SCRATCH|TMP|TEMP|CACHE|WORK|OUT|OUTPUT|LOG)(_?(DIR|FOLDER|PATH))|(.*_)?SCRATCH|TMP|.*_HOME|VIRTUAL_ENV|CONDA_PREFIX",
  ".*(_TOKEN|PASSWORD|SECRET|API_KEY|ACCESS_KEY(_ID)?|LICENSE_FILE)|NODE_OPTIONS",
];
const HOST_VARIABLE = new RegExp(`^(${HOST_VARIABLES.join("|")})$`);

export const LIBRARY_VARIABLES =
  /^(PYTHONPATH|NODE_PATH|R_LIBS(_USER)?|PERL5LIB|RUBYLIB|JULIA_LOAD_PATH|CLASSPATH|LD_LIBRARY_PATH)$/;

/** A library path is judged by the code that it leads to. */
export const describesHost = (name: string): boolean => HOST_VARIABLE.test(name) || LIBRARY_VARIABLES.test(name);

/** 20 bits miss one change in a million, and fit so many values that a password cannot be worked out from them. */
const DIGEST_DIGITS = 5;

/** The variables that might bear on a result. */
export function relevantVariables(env: NodeJS.ProcessEnv): [name: string, value: string][] {
  // Slurm sets ENVIRONMENT=BATCH in every job. Any other value is the user's.
  const isOfSession = (name: string): boolean =>
    SESSION_VARIABLE.test(name) || (name === "ENVIRONMENT" && env[name] === "BATCH");
  return Object.entries(env).flatMap(([name, value = ""]) => (isOfSession(name) ? [] : [[name, value]]));
}

export const digestOf = (salt: string, name: string, value: string): string =>
  hashBytes(`${salt} ${name}=${value}`).slice(0, DIGEST_DIGITS);
