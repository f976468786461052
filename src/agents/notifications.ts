// The message in which Claude Code, and Qwen Code after it, tells its model that a background job has news.
import type { Entry } from "../core/session/message.ts";
import type { JobEnding } from "../core/session/tool-use.ts";
import { blockText } from "../core/session/wrapper.ts";

const OPENING = /<(?:task|bash|agent)-notification>/;
const STATUSES = new Map<string, JobEnding["status"]>([
  ["completed", "succeeded"],
  ["failed", "failed"],
  ["killed", "stopped"],
  ["stopped", "stopped"],
  ["cancelled", "stopped"],
]);

function readOne(notice: string) {
  const [open, close] = [notice.indexOf("<result>"), notice.lastIndexOf("</result>")];
  // A report can quote any tag, so the fields are read from what precedes it.
  const fields = open < 0 ? notice : notice.slice(0, open);
  const report = open < 0 ? "" : notice.slice(open + "<result>".length, close < 0 ? undefined : close).trim();
  const summary = blockText(fields, "summary");
  const exit = blockText(fields, "exit-code") || /exit code (-?\d+)\)?\.?$/.exec(summary)?.[1];
  const stated = STATUSES.get(blockText(fields, "status"));
  const status = stated === "succeeded" && Number(exit ?? 0) ? "failed" : stated;
  const handles = [...fields.matchAll(/<(?:task|shell|agent)-id>([^<]+)</g)].map(([, handle]) => handle);
  const exitCode = exit ? Number(exit) : undefined;
  return {
    name: /"(.+)"/s.exec(summary)?.[1],
    report,
    news: [summary, blockText(fields, "event")].filter(Boolean).join("\n") || notice,
    endings: status ? handles.map((handle): JobEnding => ({ handle, status, exitCode, output: report })) : [],
  };
}

/** `undefined` if the text is no such message. It can hold several. */
export function readNotifications(content: string): Pick<Entry, "kind" | "name" | "body" | "endings"> | undefined {
  const start = content.search(OPENING);
  if (start < 0) return undefined;
  const notices = content
    .slice(start)
    .split(/(?<=<\/(?:task|bash|agent)-notification>)\s*(?=<(?:task|bash|agent)-notification>)/)
    .map(readOne);
  return {
    kind: notices.some(({ report }) => report) ? "report" : "notification",
    name: notices[0]?.name,
    body: notices.map(({ report, news }) => report || news).join("\n\n"),
    endings: notices.flatMap(({ endings }) => endings),
  };
}
