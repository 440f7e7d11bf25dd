import {
  InputError,
  itemsOf,
  NULL_CHOICE,
  type ParameterValue,
  type Params,
  quote,
  suggest,
  textOf,
  type WrittenParameter,
  type WrittenParams,
} from "@sweeplab/core";

const NAME = String.raw`[A-Za-z_][\w.-]*`;

/** `{{name}}` is the text `{name}`. Other braces are text too, as in JSON and in a shell's `${NAME}`. */
const PLACEHOLDER = new RegExp(String.raw`\{(\{${NAME}\})\}|(?<!\$)\{(${NAME})\}`, "g");

/** `{amp?--use-amp}` is a word that is present where `amp` is true. */
const FLAG = new RegExp(String.raw`^\{(${NAME})\?([^{}]+)\}$`);

/** `{sizes*}` is a word for each item of a list. */
const SPREAD = new RegExp(String.raw`^\{(${NAME})\*\}$`);

/** A placeholder by itself, or attached to its option as in `--depth={depth}`. */
const WHOLE_VALUE = new RegExp(String.raw`^(-[^={]*=?)?\{${NAME}\}$`);

/** An option without a value attached, such as `--depth`. */
const OPTION = /^--?[^-={][^={]*$/;

const TRIAL_NAMES = ["seed", "instance", "budget", "params"];

export const RUNNING_NAMES = ["folder", "cutoff", "firstStep"] as const;
export type RunningName = (typeof RUNNING_NAMES)[number];

export function placeholdersIn(argument: string): string[] {
  const whole = FLAG.exec(argument) ?? SPREAD.exec(argument);
  return whole ? [whole[1]!] : [...argument.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** Undefined for a range. */
function choicesOf(parameter: WrittenParameter | undefined): ParameterValue[] | undefined {
  if (typeof parameter !== "object") return parameter === undefined ? undefined : [parameter];
  return Array.isArray(parameter) ? parameter : "choices" in parameter ? parameter.choices : undefined;
}

const truthOf = (value: ParameterValue): boolean | undefined =>
  value === NULL_CHOICE ? false : /^(true|false)$/i.test(String(value)) ? /^t/i.test(String(value)) : undefined;

/** Throws unless every placeholder can be filled, or dropped without taking another with it. */
export function checkTemplate(command: readonly string[], params: Exclude<WrittenParams, "tune">): void {
  const taken = TRIAL_NAMES.find((name) => Object.hasOwn(params, name));
  if (taken) {
    throw new InputError(`{${taken}} already has a meaning in a command; rename the parameter`, ["params", taken]);
  }
  const known = [...Object.keys(params), ...TRIAL_NAMES, ...RUNNING_NAMES];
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
    if (index === 0 && (FLAG.test(argument) || SPREAD.test(argument))) refuse(`${argument} cannot be the program`);
    if (FLAG.test(argument) && !choicesOf(params[names[0]!])?.every((choice) => truthOf(choice) !== undefined)) {
      refuse(`${argument} needs a parameter that is true or false; write ${names[0]}: [true, false]`);
    }
  }
}

/** The parameters that are an option or else nothing, such as `amp: [--amp, null]`. */
export function optionalFlagsOf(params: Exclude<WrittenParams, "tune">): string[] {
  return Object.keys(params).filter((name) => {
    const choices = choicesOf(params[name]) ?? [];
    const others = choices.filter((choice) => choice !== NULL_CHOICE);
    return (
      others.length > 0 && others.length < choices.length && others.every((one) => /^--?[A-Za-z]/.test(textOf(one)))
    );
  });
}

/** Gives an argument's words in a trial, or undefined when it is dropped along with its option. */
function compileArgument(
  argument: string,
  followsOption: boolean,
  optionalFlags: readonly string[],
): (values: Params) => string[] | undefined {
  const names = placeholdersIn(argument);
  const [name = ""] = names;
  const flag = FLAG.exec(argument)?.[2];
  if (flag) return (values) => (Object.hasOwn(values, name) && truthOf(values[name]!) ? [flag] : []);
  if (argument === `{${name}}` && optionalFlags.includes(name)) {
    return (values) => (Object.hasOwn(values, name) && values[name] !== NULL_CHOICE ? [textOf(values[name]!)] : []);
  }
  const isSpread = SPREAD.test(argument);
  // Dropping a word that belongs to no option would shift the words after it.
  const dropsNull = isSpread || (WHOLE_VALUE.test(argument) && (followsOption || argument.startsWith("-")));
  return (values) => {
    if (!names.every((one) => Object.hasOwn(values, one))) return undefined;
    if (dropsNull && values[name] === NULL_CHOICE) return undefined;
    if (isSpread) return (itemsOf(values[name]) ?? [values[name]!]).map(textOf);
    return [argument.replace(PLACEHOLDER, (_, text?: string, one = "") => text ?? textOf(values[one]!))];
  };
}

/**
 * Gives what fills a command's placeholders. An argument whose parameter is inactive or null is dropped, and so is the
 * option before it, unless the argument is an option itself: both `--depth {depth}` and `--depth={depth}` go whole.
 */
export function compileTemplate(
  command: readonly string[],
  optionalFlags: readonly string[] = [],
): (values: Params) => string[] {
  const followsOption = command.map((argument, at) => OPTION.test(command[at - 1] ?? "") && !argument.startsWith("-"));
  const parts = command.map((argument, at) => compileArgument(argument, followsOption[at]!, optionalFlags));
  return (values) => {
    const filled = parts.map((part) => part(values));
    return filled.flatMap((words, at) => (followsOption[at + 1] && !filled[at + 1] ? [] : (words ?? [])));
  };
}
