// The person's choices for compactions inside a connected agent, which runs with no VS Code to ask.
import * as v from "valibot";
import { withLock } from "../../files/lock.ts";
import { Store } from "../../files/store.ts";

const PreferencesSchema = v.object({
  /** With `record`, the agent's own compactions use the computed fold alone, and no model is asked. */
  summary: v.optional(v.picklist(["model", "record"]), "model"),
  maxSummaryTokens: v.optional(v.nullable(v.number()), null),
  /** The person's standing approval for a passing summary in an agent of an untested version. */
  untested: v.optional(v.picklist(["ask", "allow"]), "ask"),
});
export type CompanionPreferences = v.InferOutput<typeof PreferencesSchema>;

const preferences = new Store("preferences", PreferencesSchema);
const KEY = "companions";

export const readCompanionPreferences = async (): Promise<CompanionPreferences> =>
  (await preferences.get(KEY)) ?? v.parse(PreferencesSchema, {});

/** What is not given stays as it is. */
export async function saveCompanionPreferences(changes: Partial<CompanionPreferences>): Promise<void> {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  if (!given.length) return;
  await withLock(KEY, async () =>
    preferences.put(KEY, { ...(await readCompanionPreferences()), ...Object.fromEntries(given) }),
  );
}
