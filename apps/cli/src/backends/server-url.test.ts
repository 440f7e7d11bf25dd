import { once } from "node:events";
import { createServer } from "node:http";
import { Client } from "@sweeplab/server/client";
import { expect, it, onTestFinished } from "vitest";
import { readServerUrl } from "./server-url.ts";

it.each([
  ["HTTPS://lab.example/sweeplab", "https://lab.example/sweeplab"],
  [" https://lab.example", "https://lab.example/"],
  ["https:/lab.example", "https://lab.example/"],
  ["http://lab:8080/#/sweeps/a/trials?solver=b", "http://lab:8080/#/sweeps/a/trials?solver=b"],
  ["localhost:8080", "http://localhost:8080/"],
  ["[::1]:8080/#token=a", "http://[::1]:8080/#token=a"],
])("%j is read as %s", (text, href) => {
  expect(readServerUrl(text).href).toBe(href);
});

it.each([
  "lab.example",
  "lab.example:443",
  "https//lab.example",
  "localhost.example:8080",
  "localhost:80@lab.example",
  "http://lab.example?ssl=true",
  "http://lab.example/?token=s3cret",
  "https://me:s3cret@lab.example",
])("%s is refused, and not repeated", (text) => {
  expect(() => readServerUrl(text)).toThrow("--server takes");
  expect(() => readServerUrl(text)).not.toThrow("s3cret");
});

it("a redirect to another origin does not take the token along", async () => {
  const listen = async (answer) => {
    const server = createServer(answer).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/`;
  };
  const heard = [];
  const other = await listen((request, response) => response.end(String(heard.push(request.headers.authorization))));
  const first = await listen((_, response) => response.writeHead(307, { Location: other }).end());
  await expect(new Client(new URL(first), () => "s3cret").get("/sweeps")).rejects.toThrow("check the address");
  expect(heard).toEqual([undefined]);
});
