// Tells when another process, or this one, changes what is stored about a session.
import { basename, dirname } from "node:path";
import { coalesce } from "../../core/coalesce.ts";
import { FolderWatch } from "../../files/folder-watch.ts";
import { filesIn } from "../../files/paths.ts";
import { hookedSessions } from "../connect/hooked-sessions.ts";
import { announcements } from "../connect/presence.ts";
import { pinLists } from "../preferences/pins.ts";
import { states } from "../session-state.ts";
import type { Report } from "./discovery.ts";

export interface StoreEvents {
  /** `key` is the `storeKey` of the session that it concerns. */
  onState(key: string): void;
  onPins(): void;
  onError: Report;
}

export const storeKey = (file: string): string => basename(states.pathOf(file), ".json");

const FOLDERS = [states, announcements, hookedSessions, pinLists];

/** Resolves once it is watching. Changes are reported from the start, since any may have been missed before. */
export async function watchStores({ onState, onPins, onError }: StoreEvents): Promise<FolderWatch> {
  const onFile = (path: string) => {
    if (!path.endsWith(".json")) return;
    if (dirname(path) === pinLists.folder) onPins();
    else onState(basename(path, ".json"));
  };
  const onShape = coalesce(async () => {
    while (await watch.set(FOLDERS.map(({ folder }) => folder))) {
      for (const { folder } of FOLDERS) for (const path of await filesIn(folder)) onFile(path);
    }
  });
  const watch = new FolderWatch({ onFile, onShape, onError });
  await onShape();
  return watch;
}
