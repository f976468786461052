/** Bad usage or unreadable input. Its message is written for the person, and names the cause. */
export class InputError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
