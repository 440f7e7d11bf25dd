import { tokenIn } from "@sweeplab/server/client";
import { linkOf } from "../../bench/support/service.ts";
import { until } from "./product.ts";

export const TOKEN = "a-token-for-tests";

/** Starts `sweeplab serve` in a project, on a free loopback port. */
export async function startService(user, flags = [], { env = { SWEEPLAB_TOKEN: TOKEN } } = {}) {
  const child = user.start(["serve", "--port", 0, "--cores", 1, ...flags], { env: { TMPDIR: user.folder, ...env } });
  const link = await linkOf(child);
  const token = env.SWEEPLAB_TOKEN ?? tokenIn(link);

  /** Gives `{status, headers, body}`. A body that is an object travels as JSON. */
  async function call(method, path, body, headers = {}) {
    const isJson = body?.constructor === Object;
    const response = await fetch(`${link.origin}/api/${path}`, {
      method,
      duplex: "half",
      body: isJson ? JSON.stringify(body) : body,
      headers: { Authorization: `Bearer ${token}`, ...(isJson && { "Content-Type": "application/json" }), ...headers },
    });
    const text = await response.text();
    const answersJson = response.headers.get("Content-Type")?.includes("json") && text !== "";
    return { status: response.status, headers: response.headers, body: answersJson ? JSON.parse(text) : text };
  }

  const get = async (path) => (await call("GET", path)).body;
  return {
    child,
    link,
    token,
    url: link.origin,
    call,
    get,
    post: (path, body, headers) => call("POST", path, body, headers),
    /** Resolves with the sweep once `check` holds for it. */
    when: (name, check) =>
      until(async () => {
        const sweep = await get(`sweeps/${encodeURIComponent(name)}`);
        return check(sweep) && sweep;
      }),
  };
}

export const isFinished = ({ state }) => state === "finished";
