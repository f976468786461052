/** The one line that Codex puts before its model's summary. */
export const SUMMARY_LEAD = /^\s*Another language model started to solve this probl[^\n]*\n?/;
