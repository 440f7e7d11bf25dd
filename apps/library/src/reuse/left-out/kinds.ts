// Files that lie in a user's folder without being part of the work: databases, our own outputs, and secrets.

import { existsSync, fstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDatabaseFile } from "@sweeplab/store/recognise";
import { headOf, isCode } from "../files/content.ts";

export type LeftOutKind = "database" | "output" | "secret" | "sweep file";

/** Enough to reach a report's first table, or the key in a credentials file. */
export const HEAD_BYTES = 16_384;

const MAX_FIGURE_BYTES = 4e6;

const SETTINGS = String.raw`(\.(json|ya?ml|toml|ini|cfg|conf|txt|xml|properties))?`;

const SECRET_PATHS = [
  String.raw`([^/]*[._-])?(credentials?|secrets?|passwords?|api[_-]?keys?|service[_-]?account)([._-][^/]*)?\.(json|ya?ml|toml|ini|cfg|conf|txt|xml|properties)`,
  String.raw`\.?(credentials?|secrets?|passwords?|api[_-]?keys?)`,
  `([^/]*[._-])?token${SETTINGS}`,
  String.raw`\.env(\.[^/]*|rc)?|[^/]+\.env`,
  String.raw`[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|Renviron|my\.cnf|s3cfg|boto)`,
  String.raw`kaggle\.json|kubeconfig|rclone\.conf|id_(rsa|dsa|ecdsa|ed25519)(_sk)?`,
  String.raw`[^/]+\.(p12|pfx|jks|keystore|kdbx|ppk|keytab|tfstate|secret)`,
  String.raw`(\.(ssh|aws|azure|gnupg|kube|docker|git)|\.?secrets)/.*`,
];
const SECRET_PATH = new RegExp(`(^|/)(${SECRET_PATHS.join("|")})$`, "i");

/** Private keys (RFC 7468), and the keys of the credential files of Google Cloud, OAuth clients and AWS. */
const SECRET_TEXT =
  /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----|"(private_key|client_secret|refresh_token)"\s*:\s*"[^"]|^\s*aws_secret_access_key\s*=\s*\S/im;

/** How each of our formats can be told, and the endings under which it is saved. */
const OUTPUTS: [ending: RegExp, text: RegExp][] = [
  [/./, /^trial,sweep,stage,configuration,solver,/],
  [/\.(html?|svg)$/i, /--paper[,:] ?#fff/],
  [/\.tex$/i, /^\\documentclass\{article\}\n[\s\S]*\\sloppy\n\\begin\{document\}\n\n\{\\LARGE /],
  [/\.json$/i, /^\{\n {2}"name": [\s\S]*\n {2}"provisional": |^\{"sweep":.*"planned":/],
  [
    /\.(md|txt|log|out|err)$/i,
    /^(\| *)?Rank +(\| *)?Configuration |^- Scope: \d|^.+: [\d,]+ trials \(ran [\d,]+, reused |^[\d,]+\/[\d,]+ trials \(/m,
  ],
];

const SWEEP_TEXT = /\bsolvers"?\s*:[\s\S]*\b(solver|module|command|python|irace)"?\s*:/;

export const hasSecretName = (path: string): boolean => !isCode(path) && SECRET_PATH.test(path);

/** `head` is the start of its content. */
export const isSecret = (path: string, head: string): boolean =>
  hasSecretName(path) || (!isCode(path) && SECRET_TEXT.test(head));

/** `name` is the file's path within the folder that was asked for. */
export function leftOutKindOf(file: string, name: string): LeftOutKind | undefined {
  if (isDatabaseFile(file)) return "database";
  if (isAmongArtifacts(file, name)) return "output";
  // A solver cannot do without its code, whatever that holds.
  if (isCode(name)) return undefined;
  if (isOwnStream(file) || isOwnPdf(file)) return "output";
  const head = headOf(file, HEAD_BYTES);
  if (isSecret(name, head)) return "secret";
  if (OUTPUTS.some(([ending, text]) => ending.test(name) && text.test(head))) return "output";
  return /\.(ya?ml|json)$/i.test(name) && SWEEP_TEXT.test(head) ? "sweep file" : undefined;
}

/** Lies in each folder that `sweeplab artifacts` writes, whose other files can be of any kind. */
export const ARTIFACTS_MARK = ".sweeplab-artifacts";

function isAmongArtifacts(file: string, name: string): boolean {
  const foldersAbove = name.split("/").slice(1);
  return foldersAbove.some((_, up) => existsSync(join(file, "../".repeat(up + 1), ARTIFACTS_MARK)));
}

/** Its creator is named after the drawing, which may be long. */
const isOwnPdf = (file: string): boolean =>
  file.endsWith(".pdf") && headOf(file, 8) === "%PDF-1.4" && headOf(file, MAX_FIGURE_BYTES).includes("\n(sweeplab)\n");

/** As with `sweeplab run sweep.yaml > log.txt`, or under nohup. */
function isOwnStream(file: string): boolean {
  const stat = statSync(file, { throwIfNoEntry: false });
  return [1, 2].map((stream) => fstatSync(stream)).some(({ dev, ino }) => dev === stat?.dev && ino === stat.ino);
}
