// Tells the agent of a continued session how to fetch a line of a source.
import type { JoinedSession } from "../../agents/sources.ts";

/** "" for a session that continues none. */
export function sourceAdvice({ session }: { session: Pick<JoinedSession, "continues"> }): string {
  const places = (session.continues?.sources ?? []).map(({ name, file, isGone }) =>
    isGone ? `${name} is gone, and cannot be fetched` : `${name} is in ${file}`,
  );
  if (!places.length) return "";
  return `For a line of a named session, give that name as the tool's \`session\`, or as \`--session\`: ${places.join(" ; ")}`;
}
