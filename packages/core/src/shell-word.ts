/** `text` as one word of a command that the user may paste into a shell. */
export const shellWord = (text: string): string =>
  /^[\w=,.:/@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
