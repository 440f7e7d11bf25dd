import { once } from "node:events";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { RedisBroker } from "./broker.ts";
import { readRedisUrl } from "./url.ts";

const SECRET = "s3cret-word";
const TLS_HANDSHAKE = 0x16;

it.each([
  "rediss://AT",
  "REDISS://AT",
  "Rediss://AT/2",
  " rediss://AT\n",
  "rediss://AT?tls=",
  "redis://AT?ssl=true",
  "redis://AT/0?SSL=True",
  "redis://AT?tls=1",
  "redis://AT?tls",
  "redis://AT?useSsl=yes",
  "redis://AT?family=4&use_tls=on",
])("%j begins with a TLS handshake that names the server", async (form) => {
  const server = createServer().listen(0, "localhost");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const { port, family } = server.address();
  const url = form.replace("AT", `:${SECRET}@localhost:${port}`).replace("family=4", `family=${family.at(-1)}`);
  const refused = expect(RedisBroker.connect(url)).rejects.toThrow("cannot use Redis");
  const [socket] = await once(server, "connection");
  const [hello] = await once(socket, "data");
  socket.destroy();
  expect([hello[0], hello.includes("localhost"), hello.includes(SECRET)]).toEqual([TLS_HANDSHAKE, true, false]);
  await refused;
});

it.each([
  ["redis://AT?sslmode=require", '"sslmode"'],
  ["redis://AT?ssl_cert_reqs=required", '"ssl_cert_reqs"'],
  ["redis://AT?tls[servername]=x", "rediss://"],
  ["redis://AT?ssl=maybe", '"ssl"'],
  ["redis://AT?path=redis.sock", '"path"'],
  ["redis://AT?keyPrefix=a", '"keyPrefix"'],
  ["rediss://AT?ssl=false", "TLS in two ways"],
  ["redis://AT?ssl=true&tls=0", "TLS in two ways"],
  ["redis://AT?password=other", "password in two ways"],
  ["redis://AT/1?db=2", "db in two ways"],
  ["redis://AT?db=two", "whole number"],
  ["redis://AT?family=5", "4, 6"],
  ["redis+tls://AT", "cannot be read"],
  ["redis://AT#ssl=true", "cannot be read"],
  ["redis://AT/0;ssl=true", "cannot be read"],
  [`redis://localhost,password=${SECRET},ssl=true`, "cannot be read"],
  [`redis://localhost?${SECRET}`, "an option"],
  [`redis://:${SECRET}%ff@localhost`, "percent-encoded"],
])("%s is refused, without its password", (form, words) => {
  const read = () => readRedisUrl(form.replace("AT", `:${SECRET}@localhost`));
  expect(read).toThrow(words);
  expect(read).not.toThrow(SECRET);
});

it.each([
  ["redis://localhost", { host: "localhost", port: 6379 }],
  ["redis://a%40b:c%2Fd@[::1]:7/3?ssl=false", { host: "::1", port: 7, username: "a@b", password: "c/d", db: 3 }],
  ["redis://localhost?password=p&db=2&family=0", { host: "localhost", port: 6379, password: "p", db: 2, family: 0 }],
  ["rediss://127.0.0.1", { host: "127.0.0.1", port: 6379, tls: {} }],
])("%s is read", (url, options) => {
  expect(readRedisUrl(url).options).toEqual(options);
});
