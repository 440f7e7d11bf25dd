// irace hands each call to a shell as one line. Most lines only need splitting into words, which is quicker.

/** What a shell leaves as it is: escaped characters, single quotes, and double quotes with nothing to expand. */
const LITERAL = /\\.|'[^']*'|"(?:\\.|[^"\\$`])*"/gs;

const unquoted = (text: string): string => text.replace(LITERAL, "_");

/** Variables, commands, redirections, comments and the home folder. */
export const hasShellSyntax = (text: string): boolean => /[$`;&|<>]|(^|\s)[~#]/.test(unquoted(text));

export const hasWildcard = (text: string): boolean => /[*?[]/.test(unquoted(text));
