/** This process's environment without our own variables, which hold the Redis password and the service's token. */
export function solverEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SWEEPLAB_")));
}
