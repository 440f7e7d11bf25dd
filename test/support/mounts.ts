import { mkdtempSync, realpathSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { onTestFinished } from "vitest";
import { until } from "./product.ts";

const works = (program, ...args) => execaSync(program, args, { reject: false }).exitCode === 0;

/** Mounting needs root's rights, bindfs and FUSE. */
export const canMount =
  works("bindfs", "--version") && works("test", "-w", "/dev/fuse") && works("unshare", "-m", "true");

/** Another view of `folder` through FUSE, which shares no locks or cached pages with it, as on another host. */
export async function fuseMount(folder, ...options) {
  const point = realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-mount-")));
  const daemon = execa("bindfs", ["-f", ...options, folder, point], { reject: false });
  onTestFinished(async () => {
    await execa("umount", ["--lazy", point], { reject: false });
    daemon.kill("SIGKILL");
    await daemon;
    rmdirSync(point);
  });
  await until(() => works("mountpoint", "-q", point));
  return point;
}

/** A prefix for a command, which then sees `source` at `target` as a container sees a volume, under its own host name. */
export const inContainer = (source, target, access = "rw") => [
  ...["unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child", "sh", "-c"],
  `hostname container && mount --bind -o ${access} "$0" "$1" && shift && cd "$PWD" && exec "$@"`,
  ...[source, target],
];
