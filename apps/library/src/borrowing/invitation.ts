/** What a borrowed worker needs to join one run. It holds a password, so it never stands in a command line. */
export interface Invitation {
  redis: string;
  /** The run puts this in its manifests, and the worker serves no others. */
  owner: string;
}
