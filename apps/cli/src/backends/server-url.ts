import { InputError } from "@sweeplab/core";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?([/#]|$)/i;

/** Reads --server. The token travels in clear only where the address says http://, or stays on this host. */
export function readServerUrl(text: string): URL {
  const address = LOOPBACK.test(text) ? `http://${text}` : text;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // A query, such as ?ssl=true, would be dropped without effect. The text is not quoted, as it may hold the token.
  if (url && ["http:", "https:"].includes(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new InputError(
    "--server takes an address such as http://lab-server:8080 or https://lab.example.org, " +
      "without a user or a query, and with the token in SWEEPLAB_TOKEN",
  );
}
