/** Where this process was started. Read once, since a module may change the current folder. */
export const START_FOLDER = process.cwd();
