// Facts that every summary must quote, kept for one session or for the sessions of a folder.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as v from "valibot";
import type { Identity } from "../../agents/agent.ts";
import { openSession } from "../../agents/open.ts";
import { withLock } from "../../files/lock.ts";
import { canonical, isWithin } from "../../files/paths.ts";
import { digest, Store } from "../../files/store.ts";

export interface Pin {
  text: string;
  /** The session's address, or a workspace folder for all the sessions in it. */
  owner: string;
  /** For a workspace of several folders: all that the pin covers. */
  folders?: string[];
  /** When it was made, if that is known. */
  time?: number;
}

const PinListSchema = v.object({
  owner: v.string(),
  pins: v.array(v.string()),
  /** When each pin was made, by its text. */
  times: v.optional(v.record(v.string(), v.number())),
  /** The session's id, by which it is known after a move. */
  session: v.optional(v.string()),
  /** A plain log has no id, so it is known by the digest of its first messages. */
  opening: v.optional(v.object({ messages: v.number(), digest: v.string() })),
});
type PinList = v.InferOutput<typeof PinListSchema>;
type Pinned = Pick<Identity, "file" | "cwd"> & Partial<Pick<Identity, "id">>;

export const pinLists = new Store("pins", PinListSchema);

const OPENING_MESSAGES = 20;
/** Enough of a session to hold its id. */
const OPENING_BYTES = 2 ** 20;

const withAncestors = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];

/** A reader gives the file's name where the format has no id. */
const ownId = ({ file, id }: Pinned): string | undefined => (id && id !== basename(file) ? id : undefined);

async function readOpening(file: string): Promise<string[]> {
  const { history } = (await openSession(file)).session;
  const messages = history.filter((entry) => !entry.isPrefix && !entry.isSummary);
  return messages.slice(0, OPENING_MESSAGES).map((entry) => entry.content);
}

/** What will identify the session once it has moved. */
async function identify(session: Pinned): Promise<Pick<PinList, "session" | "opening">> {
  if (ownId(session) || !session.id) return { session: ownId(session) };
  const opening = await readOpening(session.file);
  return opening.length ? { opening: { messages: opening.length, digest: digest(opening.join("\n")) } } : {};
}

/** The lists that were made for this session, here or at an earlier address. A copy of a plain log inherits none. */
async function findLists(session: Pinned, lists: PinList[]): Promise<PinList[]> {
  const id = ownId(session);
  const orphans = id || !session.id ? [] : lists.filter((list) => list.opening && !existsSync(list.owner));
  const start = orphans.length ? await readOpening(session.file) : [];
  const moved = orphans.filter(
    ({ opening }) => opening?.digest === digest(start.slice(0, opening?.messages).join("\n")),
  );
  return lists.filter((list) => list.owner === session.file || (id && list.session === id) || moved.includes(list));
}

/** A damaged list of these owners is an error: a fold must not go ahead without its pins. */
function readLists(owners: string[]): Promise<PinList[]> {
  const needed = new Set(owners.map((owner) => pinLists.pathOf(owner)));
  return pinLists.all((error, list) => {
    if (needed.has(list)) throw error;
  });
}

const changeList = (owner: string, change: (list: PinList) => PinList): Promise<void> =>
  withLock(`pins ${owner}`, async () =>
    pinLists.put(owner, change((await pinLists.get(owner)) ?? { owner, pins: [] })),
  );

function listPins({ pins, times = {} }: PinList, owner: string): Pin[] {
  return pins.map((text) => ({ text, owner, ...(Object.hasOwn(times, text) && { time: times[text] }) }));
}

/** The pins of the session's folders, outermost first, then its own. The owner of those is its present address. */
export async function readPins(session: Pinned): Promise<Pin[]> {
  const { file, cwd } = session;
  const place = cwd ? await canonical(cwd) : file;
  const lists = await readLists([file, ...withAncestors(place)]);
  const own = await findLists(session, lists);
  if (own.some((list) => list.owner === file && list.pins.length && !list.session && !list.opening)) {
    // Where the store cannot be written, the pins still apply at this address.
    await identify(session)
      .then(async (known) => {
        if (known.session || known.opening) await changeList(file, (list) => ({ ...list, ...known }));
      })
      .catch(() => {});
  }
  const shared = lists
    .filter((list) => !own.includes(list) && isWithin(list.owner, place))
    .sort((a, b) => a.owner.length - b.owner.length)
    .flatMap((list) => listPins(list, list.owner));
  const distinct = new Map(own.flatMap((list) => listPins(list, file)).map((pin) => [pin.text, pin]));
  return [...shared, ...distinct.values()];
}

/** The pins that cover any of a workspace's folders, each once, with all the folders that hold it. */
export async function readFolderPins(folders: readonly string[]): Promise<Pin[]> {
  const places = await Promise.all(folders.map(canonical));
  const found = new Map<string, Pin>();
  for (const { owner, pins } of await readLists(places.flatMap(withAncestors))) {
    if (!places.some((place) => isWithin(owner, place))) continue;
    for (const text of pins) found.set(text, { text, owner, folders: [owner, ...(found.get(text)?.folders ?? [])] });
  }
  return [...found.values()];
}

export async function setPin({ owner, text, folders = [] }: Pin, isPinned: boolean): Promise<void> {
  // A folder, or a session that is gone, has only its path to go by.
  const session = (await openSession(owner, 0, OPENING_BYTES).catch(() => undefined))?.session;
  const known = session && (await identify(session));
  const earlier = session && !isPinned ? await findLists(session, await pinLists.all()) : [];
  const others = [...(await Promise.all(folders.map(canonical))), ...earlier.map((list) => list.owner)];
  for (const each of new Set([owner, ...others])) {
    await changeList(each, (list) => {
      const pins = list.pins.filter((pin) => pin !== text.trim());
      const times = Object.entries(list.times ?? {}).filter(([pin]) => isPinned || pin !== text.trim());
      if (isPinned && pins.length === list.pins.length) times.push([text.trim(), Date.now()]);
      return {
        ...list,
        ...(each === owner && known),
        times: Object.fromEntries(times),
        pins: isPinned ? [...pins, text.trim()] : pins,
      };
    });
  }
}
