/** What happens when the agent compacts by itself: it is checked first, our record is put back, or neither. */
export type Protection = "protected" | "restored-after" | "audit-only";

/** How each is put to the person: a label for a list, and a sentence. */
export const PROTECTION_LABELS: Record<Protection, [short: string, long: string]> = {
  protected: [
    "connected, checks first",
    "Connected: when the agent compacts, its summary is checked before it is used",
  ],
  "restored-after": [
    "connected, adds back what is lost",
    "Connected: after the agent compacts, your pins and a record of the conversation are added back",
  ],
  "audit-only": ["not connected", "Not connected: when the agent compacts, Foldcheck can only report what was lost"],
};
