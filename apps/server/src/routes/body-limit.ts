import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { Refusal } from "../refusal.ts";

/** Refuses a body of more than `maxSize` bytes, without reading the rest. */
export const limitBody = (maxSize: number, message: string): MiddlewareHandler =>
  bodyLimit({
    maxSize,
    onError() {
      throw new Refusal("too large", message);
    },
  });
