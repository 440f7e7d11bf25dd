import { shellWord } from "@sweeplab/core";

/** As it would be typed into a shell. */
export const describeCommand = (words: readonly string[]): string => words.map(shellWord).join(" ");
