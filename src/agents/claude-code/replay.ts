// Rebuilds history and context from the segments, as Claude Code does on resume.
import { type Entry, isPrompt } from "../../core/session/message.ts";
import { compactionInForce, contextWithout, Timeline, type Transcript } from "../../core/session/transcript.ts";
import { isWrapped } from "../../core/session/wrapper.ts";
import { digest } from "../../files/store.ts";
import { branchTo, findLeaf, type Segment } from "./branch.ts";
import { adopt, type Copies, copiesIn } from "./copies.ts";
import { type Boundary, entriesOf, type Link } from "./links.ts";
import { isSkillOrPlan, storedTokens, unstoredTokens } from "./resent.ts";

export interface ClaudeReplay {
  transcript: Transcript;
  /** The records of the current context, and of the context before each compaction, by its line. */
  links: Link[];
  linksBefore: Map<number, Link[]>;
  /** Our id of a record's message, where that is not its uuid. */
  entryIds: Map<Link, string>;
  torn: boolean;
  /** The records of the active branch, from every segment. */
  active: Link[];
}

export function replay(segments: Segment[], byUuid: Map<string, Link>): ClaudeReplay {
  const timeline = new Timeline();
  const linksBefore = new Map<number, Link[]>();
  const entryIds = new Map<Link, string>();
  let links: Link[] = [];
  let partial = false;
  let torn = false;
  let skillsAndPlans: Entry[] = [];
  const active: Link[] = [];

  /** Takes back the kept turns that a rewind dropped, from everything that came before it. */
  function rewind(dropped: Link[]): void {
    const from = dropped.findIndex((link) => link.entries.some(isPrompt));
    if (from < 0) return;
    const gone = dropped.slice(from);
    const idOf = (link: Link) => entryIds.get(link) ?? link.id;
    const entries = [...entriesOf(gone, entryIds), ...gone.flatMap((link) => link.queued ?? [])];
    const ids = new Set([...gone.map(idOf), ...entries.map(({ id }) => id)]);
    // Thinking is never kept, so the records that were left out of the tail have to be found by their reply.
    const replies = new Set(gone.flatMap((link) => link.reply ?? []));
    const staying = (all: Link[]) => {
      const first = all.findIndex((link) => ids.has(idOf(link)));
      return all.filter(
        (link, at) => first < 0 || at < first || !(ids.has(idOf(link)) || replies.has(link.reply ?? "")),
      );
    };
    timeline.discard(ids);
    skillsAndPlans = skillsAndPlans.filter(({ id }) => !ids.has(id));
    links = staying(links);
    for (const [line, before] of linksBefore) linksBefore.set(line, staying(before));
  }

  segments.forEach((segment, index) => {
    const { start } = segment;
    let preserved = start?.boundary ? preservedBy(start.boundary, links, byUuid) : [];
    const endsAt = byUuid.get(segments[index + 1]?.start?.boundary?.logicalParent ?? "");
    const leaf = endsAt && segment.links.includes(endsAt) ? endsAt : findLeaf(segment);
    const branch = branchTo(leaf, segment, new Set(preserved.map((link) => link.id)));
    let own = branch.links;
    for (const link of own) active.push(link);
    const handedBack = start?.boundary && !start.boundary.anchor ? findWholeHistory(own, timeline) : undefined;
    if (!start?.boundary) {
      partial = own.length ? branch.hangsOff !== "" : segments.length > 1;
    } else if (handedBack) {
      links = adopt(handedBack.copies, entryIds);
      own = own.slice(links.length);
      const mark = { v: 1, id: start.id, undoes: handedBack.undoes };
      if (mark.undoes) timeline.replace({ ...mark, line: start.line, summary: "", mark }, entriesOf(links, entryIds));
      else timeline.edit(entriesOf(links, entryIds));
    } else {
      const { anchor } = start.boundary;
      let { mark } = start.boundary;
      // A rewind into the kept tail drops the rest of it.
      const resumedAt = preserved.findIndex((link) => link.id === branch.hangsOff);
      if (resumedAt >= 0 && own.some((link) => link.entries.some(isPrompt))) {
        rewind(preserved.slice(resumedAt + 1));
        preserved = preserved.slice(0, resumedAt + 1);
      }
      const summaryLink = mark?.undoes ? undefined : (byUuid.get(anchor ?? "") ?? firstSummary(segment));
      const head = segment.links.slice(0, summaryLink ? segment.links.indexOf(summaryLink) + 1 : 0);
      const opening = branchTo(summaryLink, { start, links: head }, new Set()).links;
      const summary = summaryLink?.entries[0];
      if (summary) Object.assign(summary, { isSummary: true, kind: undefined, name: undefined, body: undefined });
      if (summary && !isWrapped(summary.content)) {
        summary.tokens += storedTokens(segment.links) ?? (anchor ? 0 : unstoredTokens(links, skillsAndPlans));
      }
      torn = !!mark && !mark.undoes && !summary;
      if (summary && segment.label?.summary === digest(summary.content.trim())) mark ??= segment.label.mark;
      own = own.filter((link) => !opening.includes(link));
      // A rewind can leave some of a mod's copies off the branch, so they are looked for in the file's order.
      const written = new Set(
        anchor ? [] : adopt(copiesIn(segment.links.slice(head.length), timeline.context), entryIds),
      );
      const copies = own.filter((link) => written.delete(link));
      rewind([...written]);
      own = own.slice(copies.length);
      linksBefore.set(start.line, links);
      links = [...opening, ...preserved, ...copies];
      const record = { id: start.id, line: start.line, time: start.time, summary: summary?.content ?? "", mark };
      timeline.replace({ ...record, durationMs: start.boundary.durationMs }, entriesOf(links, entryIds));
    }
    const waiting = own.flatMap((link) => link.queued ?? []);
    for (const entry of entriesOf(own, entryIds)) {
      while (waiting[0] && waiting[0].line < entry.line) timeline.remember(waiting.shift() as Entry);
      timeline.add(entry);
      if (isSkillOrPlan(entry)) skillsAndPlans.push(entry);
    }
    for (const entry of waiting) timeline.remember(entry);
    links = links.concat(own);
  });
  return { transcript: timeline.finish(partial), links, linksBefore, entryIds, torn, active };
}

/** A mod can also hand back the whole context, which keeps it, or the one before the last compaction, which undoes that. */
function findWholeHistory(own: Link[], timeline: Timeline): { copies: Copies; undoes?: string } | undefined {
  if (own.find((link) => link.entries.length)?.entries[0]?.isSummary) return undefined;
  const kept = copiesIn(own, timeline.context);
  if (kept.isWhole) return { copies: kept };
  const transcript = timeline.finish(false);
  const compaction = compactionInForce(transcript);
  const restored = compaction && copiesIn(own, contextWithout(transcript, compaction));
  return restored?.isWhole ? { copies: restored, undoes: compaction?.id } : undefined;
}

function preservedBy({ uuids, segment }: Boundary, before: Link[], byUuid: Map<string, Link>): Link[] {
  if (uuids) return [...new Set(uuids)].flatMap((uuid) => byUuid.get(uuid) ?? []);
  const head = before.findIndex((link) => link.id === segment?.head);
  return head < 0 ? [] : before.slice(head, before.findIndex((link) => link.id === segment?.tail) + 1);
}

/** A mod's summary has no flag: it is the first message after the boundary. */
function firstSummary({ links }: Segment): Link | undefined {
  const flagged = links.find((link) => link.entries[0]?.isSummary);
  const first = links.find((link) => link.entries.length);
  const summary = flagged ?? (isWrapped(first?.entries[0]?.content ?? "") ? first : undefined);
  if (summary?.entries[0]) summary.entries[0].typed = undefined;
  return summary;
}
