// What an agent's hooks have told of each session.
import * as v from "valibot";
import { Store } from "../../files/store.ts";

const HookedSchema = v.object({
  file: v.string(),
  agent: v.string(),
  /** The process that holds it open, where the hooks can tell. */
  holder: v.optional(v.object({ pid: v.number(), start: v.optional(v.string()) })),
  /** When the agent said that it had closed. */
  closed: v.optional(v.number()),
  /** The number, among the agent's own compactions, of the last that has been answered. */
  restored: v.optional(v.number()),
  /** The same for one that was answered just before it began. */
  expected: v.optional(v.number()),
});
export type Hooked = v.InferOutput<typeof HookedSchema>;

export const hookedSessions = new Store("hooks", HookedSchema);

export const findHooked = (file: string): Promise<Hooked | undefined> =>
  hookedSessions.get(file).catch(() => undefined);
