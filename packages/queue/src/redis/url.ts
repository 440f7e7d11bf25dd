import { isIP } from "node:net";
import { InputError } from "@sweeplab/core";
import type { RedisOptions } from "ioredis";

export interface RedisTarget {
  /** Host and port, safe to print. */
  address: string;
  options: Pick<RedisOptions, "host" | "port" | "username" | "password" | "db" | "family" | "tls" | "Connector">;
}

const DEFAULT_PORT = 6379;
const FORMS = "write redis://HOST:PORT, or redis://USER:PASSWORD@HOST:PORT/DB (rediss:// for TLS)";

/** The query keys by which other clients ask for TLS, in lower case and without "_" or "-". */
const TLS_KEY = /^((use|enable)?(ssl|tls)|(ssl|tls)enabled|secure)$/;
const YES = /^(true|1|yes|on|)$/i;
const NO = /^(false|0|no|off)$/i;

/**
 * Reads a Redis URL in full, or refuses it. ioredis never gets the URL itself: it uses TLS only for a lower-case
 * "rediss://", ignores query keys that it does not know, and lets the others override any of its options.
 */
export function readRedisUrl(text: string): RedisTarget {
  const url = parse(text);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || DEFAULT_PORT);
  const given = settingsOf(url);
  const number = (name: string, pattern: RegExp, advice: string): number | undefined => {
    const value = given.get(name);
    if (value !== undefined && !pattern.test(value)) throw new InputError(`the Redis URL's ${name} ${advice}`);
    return value === undefined ? undefined : Number(value);
  };
  // Node sends no server name unless told to, and RFC 6066 allows no IP address as one.
  const tls = isIP(host) ? {} : { servername: host };
  return {
    address: `${url.hostname}:${port}`,
    options: {
      host,
      port,
      username: given.get("username"),
      password: given.get("password"),
      db: number("db", /^\d+$/, "has to be a whole number"),
      family: number("family", /^[046]$/, "has to be 4, 6, or 0 for either"),
      tls: given.get("TLS") === "on" ? tls : undefined,
    },
  };
}

/** Never quotes a URL that it cannot read, since that may hold a password. */
function parse(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isReadable =
    url &&
    /^rediss?:$/.test(url.protocol) &&
    /^([\w.-]+|\[.+\])$/.test(url.hostname) &&
    /^\/?\d*$/.test(url.pathname) &&
    !url.search.includes("@") &&
    url.hash === "" &&
    isDecodable(text);
  if (isReadable) return url;
  throw new InputError(`the Redis URL cannot be read; ${FORMS}, with any / ? # or % in the password percent-encoded`);
}

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** What the URL says in its own parts and in its query. The two have to agree. */
function settingsOf(url: URL): Map<string, string> {
  const settings = new Map<string, string>();
  const set = (name: string, value: string): void => {
    if (value === "") return;
    if ((settings.get(name) ?? value) !== value) {
      throw new InputError(`the Redis URL sets ${name} in two ways that differ; keep one`);
    }
    settings.set(name, value);
  };
  set("username", decodeURIComponent(url.username));
  set("password", decodeURIComponent(url.password));
  set("db", url.pathname.slice(1));
  if (url.protocol === "rediss:") set("TLS", "on");
  for (const [key, value] of url.searchParams) {
    const name = key.toLowerCase().replace(/[_-]/g, "");
    if (["username", "password", "db", "family"].includes(name)) set(name, value);
    else if (TLS_KEY.test(name) && (YES.test(value) || NO.test(value))) set("TLS", YES.test(value) ? "on" : "off");
    else {
      // A key without a value may be a stray piece of the password.
      const option = value === "" ? "an option" : `the option ${JSON.stringify(key)}`;
      throw new InputError(
        `the Redis URL has ${option}, which sweeplab cannot follow; ${FORMS}, ` +
          "and name a private authority's certificate in NODE_EXTRA_CA_CERTS",
      );
    }
  }
  return settings;
}
