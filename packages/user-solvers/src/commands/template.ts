import { InputError, type Params, quote, suggest, textOf, type WrittenParams } from "@sweeplab/core";

/** `{{name}}` is the text `{name}`. Other braces are text too, as in JSON and in a shell's `${NAME}`. */
const PLACEHOLDER = /\{(\{[A-Za-z_][\w.-]*\})\}|(?<!\$)\{([A-Za-z_][\w.-]*)\}/g;

/** One that has no value attached. */
const OPTION = /^--?[^-={][^={]*$/;

const TRIAL_NAMES = ["seed", "instance", "budget", "params"];

export function placeholdersIn(argument: string): string[] {
  return [...argument.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** Throws unless every placeholder can be filled, or dropped without taking another with it. */
export function checkTemplate(command: readonly string[], params: Exclude<WrittenParams, "tune">): void {
  const taken = TRIAL_NAMES.find((name) => Object.hasOwn(params, name));
  if (taken) {
    throw new InputError(`{${taken}} already has a meaning in a command; rename the parameter`, ["params", taken]);
  }
  const known = [...Object.keys(params), ...TRIAL_NAMES];
  const conditionOf = (name: string): unknown => (params[name] as { when?: string } | undefined)?.when;
  for (const [index, argument] of command.entries()) {
    const refuse = (message: string): never => {
      throw new InputError(message, ["command", index]);
    };
    const names = placeholdersIn(argument);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown)
      refuse(`{${unknown}} is no parameter; ${suggest(unknown, known)} (for that text, write {{${unknown}}})`);
    const conditional = names.find(conditionOf);
    if (conditional && (index === 0 || names.some((name) => conditionOf(name) !== conditionOf(conditional)))) {
      refuse(
        `${quote(argument)} is dropped whenever ${conditional} is inactive; give {${conditional}} its own argument`,
      );
    }
  }
}

/**
 * Gives what fills a command's placeholders. An argument whose parameter is inactive is dropped, and so is the option
 * before it, unless the argument is an option itself: both `--depth {depth}` and `--depth={depth}` go whole.
 */
export function compileTemplate(command: readonly string[]): (values: Params) => string[] {
  const names = command.map(placeholdersIn);
  const parts = command.map((argument, at) => {
    const isOptionOfNext = OPTION.test(argument) && command[at + 1]?.startsWith("-") === false;
    return { argument, needs: isOptionOfNext ? names[at + 1]! : names[at]! };
  });
  return (values) =>
    parts
      .filter(({ needs }) => needs.every((name) => Object.hasOwn(values, name)))
      .map(({ argument }) =>
        argument.replace(PLACEHOLDER, (_, text?: string, name = "") => text ?? textOf(values[name]!)),
      );
}
