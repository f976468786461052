// Decides what gets the room. What is taken first here gives way last.
import { SOME_LEFT_OUT } from "../record/sections.ts";
import type { Candidates } from "./candidates.ts";
import { offerFromEnds, rankDocuments, rankNeeded, rankReplies } from "./priorities.ts";
import { type Candidate, FRAME, interleave, measureOffer, type Offer, offerWhole, Selection } from "./selection.ts";
import { fixBullet } from "./standing.ts";

/** The sizes of a `Budget`, as characters that are left for the record. */
export interface Room {
  usual: number;
  extended: number;
  most: number;
  traffic: number;
  /** How far must-keep facts may go beyond `most`. */
  overdraft: number;
  footer: number;
}

export interface Choice {
  selection: Selection;
  /** The candidates that came up while choosing. */
  added: Candidate[];
  hasFooter: boolean;
}

/** How the last of the room is shared. Replies take part only if not all of them fit. */
const SHARES = { earlier: 40, replies: 40, working: 8, reports: 2.5, steps: 1, rest: 1.5 };
/** In less room than this, passages would be scraps, so the replies get more of it. */
const ROOM_FOR_PASSAGES = 30_000;

const offerNewestFirst = (candidates: readonly Candidate[]): Offer[] => candidates.toReversed().map(offerWhole);
const estimate = (offers: Offer[]): number => offers.reduce((sum, offer) => sum + measureOffer(offer) + FRAME, 0);
const measureWords = (spoken: Candidates["replies"]): number =>
  spoken.reduce((sum, { said }) => sum + said.text.length + FRAME, 0);

export function choose(candidates: Candidates, room: Room): Choice {
  const { conversation, kept, needed, instructions, lead, pointers, replies } = candidates;
  const begin = (marksEachGap: boolean) => new Selection(conversation.all, marksEachGap, kept);
  const holdsAll = (selection: Selection, limit: number) => (selection.take(needed, limit) ? selection : undefined);
  // The marks of gaps can take as much room as short messages do, so they give way before a must-keep fact does.
  const complete = holdsAll(begin(true), room.most) ?? holdsAll(begin(false), room.most + room.overdraft);
  const selection = complete ?? begin(true);

  // Once facts are lost anyway, the way back to them and where the work stands are worth a little room.
  const reserve = room.most / 8;
  const hasFooter = room.footer <= (complete ? room.most + room.overdraft - selection.size : reserve);
  const footer = hasFooter ? room.footer : 0;
  const most = room.most + room.overdraft - footer;
  if (!complete) {
    const pins = needed.filter(({ fact }) => fact.kind === "pin");
    selection.take(pins, most);
    selection.take(rankNeeded(needed), most - reserve - SOME_LEFT_OUT.length);
  }

  // Instructions come on top of the usual size, but never crowd out all that the agent said.
  const before = selection.size;
  const orientation = interleave([2, lead.map(offerWhole)], [1, offerNewestFirst(pointers)]);
  const forTheRest = estimate(orientation) + measureWords(replies);
  selection.take(instructions.toReversed(), most - Math.min(forTheRest, 2 * reserve));
  const notes = noteLeftOut(candidates, selection, most);

  // However much must be kept, half of the usual room is left for the rest, as far as the budget can be extended.
  const wanted = Math.max(room.usual, before + room.usual / 2) + selection.size - before;
  const isCrowded = !complete || selection.size > room.extended - 2 * reserve;
  const limit = Math.min(wanted, isCrowded ? room.most : room.extended) - footer;
  selection.take(orientation, (selection.size + limit) / 2);
  selection.take(
    [...needed, ...instructions].filter(({ candidate }) => !selection.taken.has(candidate)).reverse(),
    limit,
  );
  const working = shareOut(candidates, selection, orientation, limit, room.traffic);
  return { selection, added: [...notes, ...working], hasFooter };
}

/** Says in each list of facts that has lost some that it is not complete. */
function noteLeftOut({ needed }: Candidates, selection: Selection, limit: number): Candidate[] {
  const notes = (["pin", "note", "supplied", "file", "task"] as const).flatMap((name) => {
    const taken = needed.flatMap(({ candidate }) => (candidate.section === name ? selection.taken.has(candidate) : []));
    return taken.includes(true) && taken.includes(false) ? fixBullet(name, SOME_LEFT_OUT) : [];
  });
  selection.take(notes.map(offerWhole), limit);
  return notes;
}

/** Takes the whole conversation if it fits, and then shares out what is left. Gives the working set's candidates. */
function shareOut(candidates: Candidates, selection: Selection, first: Offer[], limit: number, traffic: number) {
  const { needed, instructions, earlier, replies, repeated, reports, steps } = candidates;
  const words = [...replies, ...repeated];
  const fitsAll = selection.size + measureWords(words) + estimate(earlier.map(offerWhole)) <= limit;
  if (fitsAll) selection.take([...earlier.map(offerWhole), ...offerNewestFirst(words), ...first], limit);

  const filled = fitsAll ? Math.min(limit, selection.size + traffic) : limit;
  const room = filled - selection.size;
  const said = [...selection.taken.values()].map(({ bullet }) => bullet).join("\n");
  const [working, passages] = candidates.rankWorkingSet(said, Math.min(room, 2 * traffic));
  // These are the middles of pastes, and of facts that did not fit.
  const shortened = [...needed, ...instructions].filter(({ candidate }) => !selection.isWhole(candidate)).reverse();
  const rest = [
    ...shortened.map(({ candidate }) => offerWhole(candidate)).filter((offer) => measureOffer(offer) < room / 4),
    ...shortened.flatMap((offer) => offerFromEnds(offer, room / FRAME / shortened.length)),
    ...offerNewestFirst(repeated),
    ...first,
  ];
  const crowding = Math.max(1, ROOM_FOR_PASSAGES / Math.max(1, room));
  // The agent's own summary tells what it said, but has little of the code.
  const replyShare = candidates.isAgentRestoring ? SHARES.working : SHARES.replies * crowding;
  const offers = interleave(
    [SHARES.earlier * crowding, rankDocuments(earlier)],
    [replyShare, fitsAll ? [] : rankReplies(candidates, room)],
    [SHARES.working, passages],
    [SHARES.reports, rankDocuments(reports.toReversed())],
    [SHARES.steps, offerNewestFirst(steps.slice(-Math.ceil(Math.max(1, room) / FRAME)))],
    [SHARES.rest, rest],
  );
  selection.take(offers, filled);
  return working;
}
