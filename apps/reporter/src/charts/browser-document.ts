/** Without one, Plot draws in the page's own. */
export const document = undefined;
