import { statfsSync } from "node:fs";
import { InputError } from "@sweeplab/core";

/** The magic numbers that Linux's statfs(2) gives for file systems shared over a network. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, "NFS"],
  [0x517b, "SMB"],
  [0xfe534d42, "SMB"],
  [0xff534d42, "CIFS"],
  [0x5346414f, "AFS"],
  [0x6b414653, "AFS"],
  [0x00c36400, "Ceph"],
  [0x0bd00bd0, "Lustre"],
  [0x47504653, "GPFS"],
  [0x19830326, "BeeGFS"],
  [0x01021997, "9P"],
]);

/** SQLite's write-ahead log needs shared memory, which hosts cannot share: two of them would corrupt the file. */
export function refuseNetworkFileSystem(existing: string, shownPath: string): void {
  refuseFileSystemType(statfsSync(existing).type, shownPath);
}

export function refuseFileSystemType(type: number, shownPath: string): void {
  const kind = NETWORK_FILE_SYSTEMS.get(type >>> 0);
  if (!kind) return;
  throw new InputError(
    `${shownPath} is on a network file system (${kind}), where SQLite can lose data. ` +
      "Give --db a path on a local disk, and start workers on other hosts without --db: they send results through Redis",
  );
}
