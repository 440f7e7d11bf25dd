import { execa } from "execa";
import getPort from "get-port";
import { onTestFinished } from "vitest";
import { RedisServer } from "../../bench/support/redis-server.ts";

/** A real Redis of this test's own. */
export async function startRedis(settings = [], prefix = []) {
  const server = await RedisServer.start(settings, prefix);
  onTestFinished(() => server.stop());
  return server;
}

/** What makes a Redis listen for TLS on loopback, with a certificate of its own in the user's folder. */
export async function tlsSettings(user) {
  const [key, certificate, port] = [user.path("key.pem"), user.path("certificate.pem"), await getPort()];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1";
  await execa("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
  const files = ["--tls-cert-file", certificate, "--tls-key-file", key];
  return { port, certificate, settings: ["--tls-port", String(port), ...files, "--tls-auth-clients", "no"] };
}
