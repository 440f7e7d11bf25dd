import { randomBytes } from "node:crypto";
import { execa, type ResultPromise } from "execa";

/** Hosts are numbered from 0. The hub holds the bridge between them. */
type Place = number | "hub";

/** Reads names until its input closes, which the kernel does even when this process is killed with -9. */
const REMOVE_WHEN_INPUT_ENDS = `
for name in $(cat); do
  for try in $(seq 100); do
    pids=$(ip netns pids "$name") && [ -n "$pids" ] || break
    kill -9 $pids
    sleep 0.02
  done
  ip netns delete "$name"
done`;

/** Hosts made of network namespaces on one bridge, with no route to anywhere else. Needs root and iproute2. */
export class Namespaces {
  private readonly prefix = `sweeplab-${randomBytes(4).toString("hex")}`;
  private remover: ResultPromise | undefined;

  readonly address = (host: number): string => `10.77.0.${host + 1}`;

  /** Goes before a command that is to run there. */
  readonly inside = (place: Place): string[] => ["ip", "netns", "exec", this.nameOf(place)];

  /** For nsenter, which unlike `inside` leaves /sys as it is. */
  readonly fileOf = (place: Place): string => `/run/netns/${this.nameOf(place)}`;

  /** Packets vanish without a word to either side. */
  readonly unplug = (host: number): Promise<void> => this.ip("hub", `link set port${host} nomaster`);

  plugIn(host: number, bridge = "main"): Promise<void> {
    return this.ip("hub", `link set port${host} up master ${bridge}`);
  }

  async create(hosts: number): Promise<void> {
    await this.add("hub");
    await this.ip("hub", "link add main up type bridge");
    for (let host = 0; host < hosts; host++) {
      await this.add(host);
      await this.ip("hub", `link add port${host} type veth peer name eth0 netns ${this.nameOf(host)}`);
      for (const command of [`address add ${this.address(host)}/24 dev eth0`, "link set eth0 up", "link set lo up"]) {
        await this.ip(host, command);
      }
      await this.plugIn(host);
    }
  }

  async ip(place: Place, command: string): Promise<void> {
    await execa("ip", ["-n", this.nameOf(place), ...command.split(" ")]);
  }

  async pids(place: Place): Promise<string[]> {
    return (await execa("ip", ["netns", "pids", this.nameOf(place)], { lines: true })).stdout;
  }

  /** Ends every process there at once, as a power cut would. */
  async killAll(place: Place): Promise<void> {
    await execa("kill", ["-9", ...(await this.pids(place))], { reject: false });
  }

  /** Also ends their processes. It happens by itself when this process ends. */
  async remove(): Promise<void> {
    this.remover?.stdin?.end();
    await this.remover;
  }

  private async add(place: Place): Promise<void> {
    this.remover ??= execa("sh", ["-c", REMOVE_WHEN_INPUT_ENDS], {
      detached: true,
      reject: false,
      // A complaint written to the pipe of a dead parent would end the shell.
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.remover.stdin?.write(`${this.nameOf(place)}\n`);
    await execa("ip", ["netns", "add", this.nameOf(place)]);
  }

  private nameOf(place: Place): string {
    return `${this.prefix}-${place}`;
  }
}
