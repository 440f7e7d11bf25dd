import { randomBytes } from "node:crypto";
import { execa } from "execa";

/** Hosts are numbered from 0. The hub holds the bridge between them. */
type Place = number | "hub";

/** Hosts made of network namespaces on one bridge, with no route to anywhere else. Needs root and iproute2. */
export class Namespaces {
  private readonly prefix = `sweeplab-${randomBytes(4).toString("hex")}`;
  private readonly places: Place[] = [];

  readonly address = (host: number): string => `10.77.0.${host + 1}`;

  /** Goes before a command that is to run there. */
  readonly inside = (place: Place): string[] => ["ip", "netns", "exec", this.nameOf(place)];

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

  async remove(): Promise<void> {
    for (const place of this.places) {
      await this.killAll(place);
      await execa("ip", ["netns", "delete", this.nameOf(place)]);
    }
  }

  private async add(place: Place): Promise<void> {
    await execa("ip", ["netns", "add", this.nameOf(place)]);
    this.places.push(place);
  }

  private nameOf(place: Place): string {
    return `${this.prefix}-${place}`;
  }
}
