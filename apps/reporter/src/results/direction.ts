import { type Direction, InputError } from "@sweeplab/core";

export interface DirectionChoice {
  /** Says that higher is better. */
  maximize?: boolean | undefined;
  /** Says that lower is better. */
  minimize?: boolean | undefined;
}

/** How the user says each direction, for messages. */
export type Spellings = Record<Direction, string>;

const FLAGS: Spellings = { maximize: "--maximize", minimize: "--minimize" };

export function statedDirection({ maximize, minimize }: DirectionChoice): Direction | undefined {
  if (maximize && minimize) throw new InputError("give --maximize or --minimize, not both");
  return maximize ? "maximize" : minimize ? "minimize" : undefined;
}

/** A metric's direction, which is never guessed: a wrong guess would call the worst configuration the best. */
export function directionOf(
  name: string,
  known: Direction | undefined,
  stated: Direction | undefined,
  spellings: Spellings = FLAGS,
): Direction {
  if (known && stated && known !== stated)
    throw new InputError(
      `${known === "maximize" ? "higher" : "lower"} ${name} is better; leave out ${spellings[stated]}`,
    );
  const direction = known ?? stated;
  if (direction) return direction;
  throw new InputError(
    `nothing says whether higher or lower ${name} is better; add ${spellings.maximize} or ${spellings.minimize}`,
  );
}

/** An axis of `--pareto`: NAME, max:NAME or min:NAME. */
export function readAxis(written: string): DirectionChoice & { name: string; spellings: Spellings } {
  const name = written.replace(/^(max|min):/, "");
  const spellings = { maximize: `max: before ${name} in --pareto`, minimize: `min: before ${name} in --pareto` };
  return { name, maximize: written.startsWith("max:"), minimize: written.startsWith("min:"), spellings };
}
