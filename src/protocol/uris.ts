// The addresses of the documents that stand for the person's prose in a summary under review, and for a session's message.

export const SUMMARY_SCHEME = "foldcheck-summary";
export const MESSAGE_SCHEME = "foldcheck-message";

/** Base 64 for URLs has no character that VS Code would encode differently from us. */
const pack = (...parts: string[]): string => Buffer.from(JSON.stringify(parts)).toString("base64url");

export const summaryUri = (file: string): string => `${SUMMARY_SCHEME}:/Your-words.foldcheck?${pack(file)}`;

export const messageUri = (file: string, entryId: string, line: number): string =>
  `${MESSAGE_SCHEME}:/Message-at-line-${line}.txt?${pack(file, entryId)}`;

export function unpackUri(uri: string): { file: string; entryId: string } {
  const [file = "", entryId = ""]: string[] = JSON.parse(Buffer.from(uri.split("?")[1] ?? "", "base64url").toString());
  return { file, entryId };
}
