export interface Settings {
  /** A fold is due above this share of the window. */
  threshold: number;
  /** Overrides every other source of the window. */
  contextWindow: number | null;
  keepTurns: number;
  keepTokens: number;
  /** `null` scales the summary with what is folded. */
  maxSummaryTokens: number | null;
  chatGlobs: string[];
}

export const DEFAULT_SETTINGS: Settings = {
  threshold: 0.5,
  contextWindow: null,
  keepTurns: 8,
  keepTokens: 20_000,
  maxSummaryTokens: null,
  chatGlobs: ["**/*.session.json", "**/*.session.jsonl"],
};
