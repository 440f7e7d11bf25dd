// What each route takes and gives, read from the types that `npm run typecheck` makes of the OpenAPI description.
import type { paths } from "./api-types.d.ts";

export type Method = "get" | "post" | "delete";

/** The routes that have this method, such as "/sweeps/{sweep}". */
export type Route<M extends Method> = {
  [Path in keyof paths]: paths[Path] extends Record<M, object>
    ? Path extends `/api${infer Rest}`
      ? Rest
      : never
    : never;
}[keyof paths];

type Operation<M extends Method, R> = NonNullable<paths[`/api${R & string}` & keyof paths][M]>;

type JsonIn<Message> = Message extends { content: { "application/json": infer Json } } ? Json : never;

/** The values of a route's `path` and `query`. */
export type Address<M extends Method, R> = Operation<M, R> extends { parameters: infer Given } ? Given : never;

type OptionalBody<Given> = Given extends { requestBody?: infer Body } ? JsonIn<Body> : never;

export type Input<M extends Method, R> = Address<M, R> &
  (Operation<M, R> extends { requestBody: infer Body }
    ? { body: JsonIn<Body> }
    : { body?: OptionalBody<Operation<M, R>> });

export type Answer<M extends Method, R> =
  Operation<M, R> extends { responses: { 200: infer Success } } ? JsonIn<Success> : never;

/** A function's arguments from `First` on. It may be left out when none of its members is required. */
export type Arguments<First, Rest extends unknown[] = []> = object extends First
  ? [input?: First, ...Rest]
  : [input: First, ...Rest];
