/** The name of the solver that answers with its host's surroundings. Kept apart so that solver processes load no more. */
export const SURVEYOR = "surroundings";
