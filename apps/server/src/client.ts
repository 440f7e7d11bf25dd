// Used by the commands and by the dashboard, so it needs nothing but fetch.
import { MAX_UPLOAD_BYTES, uploadTooLarge } from "./limits.ts";
import { type Search, searchOf } from "./links.ts";
import type { Address, Answer, Arguments, Input, Method, Route } from "./operations.ts";
import type { Remedy } from "./schemas.ts";

export { STREAMS, textFrom } from "@sweeplab/core/log";
export * from "@sweeplab/core/result-filter";
export { MAX_UPLOAD_BYTES, MAX_UPLOADED_FILES, uploadTooLarge } from "./limits.ts";
export * from "./links.ts";
export type * from "./operations.ts";
export type * from "./overview.ts";
export type * from "./schemas.ts";
export type * from "./trial-schemas.ts";

/** On every answer of the API. It tells the service from whatever else may listen at a mistyped address. */
export const VERSION_HEADER = "Sweeplab-Version";

export class ApiError extends Error {
  override readonly name = "ServiceError";

  /** `status` is 0 when the service did not answer. */
  constructor(
    readonly status: number,
    message: string,
    readonly remedies: readonly Remedy[] = [],
  ) {
    super(message);
  }
}

/** Whether the same request may succeed later, because the service was away or busy. */
export const isTransient = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 500);

/** Whether the service has no sweep, trial or file of the name that was asked for. */
export const isMissing = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

export interface SweepUpload {
  fileName: string;
  text: string;
  /** By their paths in the sweep. */
  files: Iterable<[string, Blob]>;
  /** The hashes, by path, of files that the service has already. */
  stored?: Iterable<[string, string]>;
  folder?: string | undefined;
  matches?: Iterable<[string, string[]]>;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** The ETag of an earlier answer. The status is 304 if that still holds. */
  knownTag?: string | undefined;
}

type Call<M extends Method, R> = Input<M, R> & CallOptions;

/** A call of any route. */
interface AnyCall extends CallOptions {
  path?: Record<string, string | number>;
  query?: Search;
  body?: unknown;
}

/** Routes, their inputs and their answers are checked against the OpenAPI description. A refusal is an ApiError. */
export class Client {
  /** `root` is where the dashboard is served. With `awaitNewToken`, a request whose token is refused is sent again. */
  constructor(
    readonly root: URL,
    private readonly token: () => string,
    private readonly awaitNewToken?: (refused: string) => Promise<void>,
  ) {}

  get<R extends Route<"get">>(route: R, ...[call]: Arguments<Call<"get", R>>): Promise<Answer<"get", R>> {
    return jsonOf(this.request("get", route, call as AnyCall));
  }

  post<R extends Route<"post">>(route: R, call: Call<"post", R>): Promise<Answer<"post", R>> {
    return jsonOf(this.request("post", route, call as AnyCall));
  }

  delete<R extends Route<"delete">>(route: R, call: Call<"delete", R>): Promise<Answer<"delete", R>> {
    return jsonOf(this.request("delete", route, call as AnyCall));
  }

  /** Gives the answer unread, for files and streams. */
  send<M extends Method, R extends Route<M>>(method: M, route: R, call: Call<M, R>): Promise<Response> {
    return this.request(method, route, call as AnyCall);
  }

  async upload<R extends "/sweeps" | "/checks" | "/estimates">(
    route: R,
    upload: SweepUpload,
    call?: Address<"post", R> & CallOptions,
  ): Promise<Answer<"post", R>> {
    const body = new FormData();
    body.append("sweep", new Blob([upload.text]), upload.fileName);
    body.append("matches", JSON.stringify([...(upload.matches ?? [])]));
    body.append("stored", JSON.stringify([...(upload.stored ?? [])]));
    if (upload.folder !== undefined) body.append("folder", upload.folder);
    let bytes = 0;
    for (const [name, content] of upload.files) {
      body.append("file", content, name);
      bytes += content.size;
    }
    if (bytes > MAX_UPLOAD_BYTES) throw new ApiError(413, uploadTooLarge);
    return jsonOf(this.request("post", route, { ...(call as AnyCall), body }));
  }

  private async request(method: Method, route: string, call: AnyCall = {}): Promise<Response> {
    const { path = {}, query = {}, body, signal, knownTag } = call;
    const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => segmentOf(path[name]!));
    const url = new URL(`api${filled}${searchOf(query)}`, this.root);
    const token = this.token();
    const isJson = body !== undefined && !(body instanceof FormData);
    const headers = {
      Authorization: `Bearer ${token}`,
      ...(isJson && { "Content-Type": "application/json" }),
      ...(knownTag && { "If-None-Match": knownTag }),
    };
    const init = { method: method.toUpperCase(), headers, body: isJson ? JSON.stringify(body) : body, signal };
    const response = await fetch(url, init).catch((error: Error) => {
      if (signal?.aborted) throw error;
      const { code } = Object(error.cause) as { code?: string };
      throw new ApiError(
        0,
        `cannot reach ${this.root}${code ? ` (${code})` : ""}; check that sweeplab serve is running there`,
      );
    });
    const isOurs = response.headers.has(VERSION_HEADER);
    if (isOurs && (response.ok || response.status === 304)) return response;
    if (isOurs && response.status === 401 && this.awaitNewToken) {
      await this.awaitNewToken(token);
      return this.request(method, route, call);
    }
    const { error, remedies } = Object(await response.json().catch(() => undefined)) as {
      error?: unknown;
      remedies?: Remedy[];
    };
    const foreign = `${this.root} answered with status ${response.status}, and not as sweeplab serve would; check the address`;
    throw new ApiError(response.status, typeof error === "string" ? error : foreign, remedies);
  }
}

/** A URL takes "." and ".." for folders, however they are encoded. The API reads a sweep's NAME@ as NAME. */
const segmentOf = (value: string | number): string => encodeURIComponent(String(value).replace(/^\.\.?$/, "$&@"));

const jsonOf = async <Json>(answer: Promise<Response>): Promise<Json> => (await answer).json() as Promise<Json>;
