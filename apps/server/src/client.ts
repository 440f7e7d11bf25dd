// Used by the commands and by the dashboard, so it needs nothing but fetch.
import { MAX_UPLOAD_BYTES, uploadTooLarge } from "./limits.ts";
import { type Search, searchOf } from "./links.ts";
import type { Removed, Sweep } from "./schemas.ts";

export { STREAMS, textFrom } from "@sweeplab/core/log";
export * from "./links.ts";
export type * from "./overview.ts";
export type * from "./schemas.ts";

/** On every answer of the API. It tells the service from whatever else may listen at a mistyped address. */
export const VERSION_HEADER = "Sweeplab-Version";

export class ApiError extends Error {
  override readonly name = "ServiceError";

  /** `status` is 0 when the service did not answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface SweepUpload {
  fileName: string;
  text: string;
  /** By their paths in the sweep. */
  files: Iterable<[string, Blob]>;
  folder?: string | undefined;
  matches?: Iterable<[string, string[]]>;
}

export interface Call {
  search?: Search;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export const sweepPath = (sweep: string, rest = ""): string =>
  `sweeps/${encodeURIComponent(sweep)}${rest && `/${rest}`}`;

const JSON_BODY = { "Content-Type": "application/json" };

export class Client {
  /** `root` is where the dashboard is served. */
  constructor(
    readonly root: URL,
    private readonly token: string,
  ) {}

  get(path: string, call: Call = {}): Promise<Response> {
    return this.request(path, call, { method: "GET" });
  }

  async read<T>(path: string, call?: Call): Promise<T> {
    return (await this.get(path, call)).json() as Promise<T>;
  }

  async control(
    sweep: string,
    verb: "pause" | "resume" | "cancel" | "confirm" | "retry" | "extend" | "restart",
    { search, total }: { search?: Search; total?: object } = {},
  ): Promise<Sweep> {
    const call = { search, headers: total && JSON_BODY };
    const init = { method: "POST", body: JSON.stringify(total) };
    return (await this.request(sweepPath(sweep, verb), call, init)).json() as Promise<Sweep>;
  }

  async remove(sweep: string): Promise<Removed> {
    return (await this.request(sweepPath(sweep), {}, { method: "DELETE" })).json() as Promise<Removed>;
  }

  async rename(sweep: string, name: string): Promise<Sweep> {
    const init = { method: "POST", body: JSON.stringify({ name }) };
    return (await this.request(sweepPath(sweep, "rename"), { headers: JSON_BODY }, init)).json() as Promise<Sweep>;
  }

  query(query: { sql: string; format: string; limit?: number }, signal?: AbortSignal): Promise<Response> {
    const call = { signal, headers: JSON_BODY };
    return this.request("query", call, { method: "POST", body: JSON.stringify(query) });
  }

  async upload<T>(path: "sweeps" | "checks" | "estimates", upload: SweepUpload, call: Call = {}): Promise<T> {
    const body = new FormData();
    body.append("sweep", new Blob([upload.text]), upload.fileName);
    body.append("matches", JSON.stringify([...(upload.matches ?? [])]));
    if (upload.folder !== undefined) body.append("folder", upload.folder);
    let bytes = 0;
    for (const [name, content] of upload.files) {
      body.append("file", content, name);
      bytes += content.size;
    }
    if (bytes > MAX_UPLOAD_BYTES) throw new ApiError(413, uploadTooLarge);
    return (await this.request(path, call, { method: "POST", body })).json() as Promise<T>;
  }

  private async request(path: string, { search = {}, headers, signal }: Call, init: RequestInit): Promise<Response> {
    const url = new URL(`api/${path}${searchOf(search)}`, this.root);
    const authorized = { ...headers, Authorization: `Bearer ${this.token}` };
    const response = await fetch(url, { ...init, headers: authorized, signal }).catch((error: Error) => {
      if (signal?.aborted) throw error;
      const { code } = Object(error.cause) as { code?: string };
      throw new ApiError(
        0,
        `cannot reach ${this.root}${code ? ` (${code})` : ""}; check that sweeplab serve is running there`,
      );
    });
    const isOurs = response.headers.has(VERSION_HEADER);
    if (isOurs && (response.ok || response.status === 304)) return response;
    const { error } = Object(await response.json().catch(() => undefined)) as { error?: unknown };
    const foreign = `${this.root} answered with status ${response.status}, and not as sweeplab serve would; check the address`;
    throw new ApiError(response.status, typeof error === "string" ? error : foreign);
  }
}
