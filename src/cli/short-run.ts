import { setFlagsFromString } from "node:v8";

/**
 * For a command that reads a great many records and then ends. V8 would compile the readers with all that they call,
 * and again for each new shape of record, which takes longer than so short a run gains by it.
 */
export const tuneForShortRun = (): void => setFlagsFromString("--no-turbo-inlining");
