// A chat is one object. Its log holds a snapshot of it, and then the changes to it.
import { isObject, type Json, list, object, objects } from "../../core/json.ts";

export type Path = (string | number)[];

const [SNAPSHOT, SET, PUSH, DELETE] = [0, 1, 2, 3];

export const setRecord = (k: Path, v: unknown): Json => ({ kind: SET, k, v });
export const deleteRecord = (k: Path): Json => ({ kind: DELETE, k });

/** Most of a log's records only follow the typing in the chat's input box. */
export function isNews({ kind, k }: Json): boolean {
  const [field, part] = list(k);
  return kind === SNAPSHOT || field === "requests" || field === "customTitle" || part === "selectedModel";
}

/** Only a value's own fields are followed, so that no path leads into a prototype. */
const child = (parent: unknown, key: unknown): unknown =>
  Object.hasOwn(Object(parent), String(key)) ? (parent as Json)[String(key)] : undefined;

export class ChatLog {
  chat: Json = {};
  /** The person's model. Ours is selected only while it answers a `/compact`. */
  model: Json = {};
  unknownKind?: string;

  take({ kind, k, v, i }: Json): void {
    if (kind === SNAPSHOT) this.chat = object(v);
    else if (kind === SET || kind === PUSH || kind === DELETE) this.change(kind, list(k), v, i);
    else if (kind !== undefined) this.unknownKind ??= JSON.stringify(kind);
    const selected = object(object(object(this.chat.inputState).selectedModel).metadata);
    if (selected.id && selected.vendor !== "foldcheck") this.model = selected;
  }

  get requests(): Json[] {
    return objects(this.chat.requests);
  }

  private change(kind: number, path: unknown[], value: unknown, length: unknown): void {
    const parent = path.slice(0, -1).reduce(child, this.chat);
    const key = String(path.at(-1));
    const isPlace = Array.isArray(parent) ? /^\d+$/.test(key) && Number(key) <= parent.length : isObject(parent);
    if (!isPlace || key === "__proto__") return;
    const kept = () => list(child(parent, key)).slice(0, typeof length === "number" ? length : undefined);
    (parent as Json)[key] = kind === PUSH ? kept().concat(list(value)) : value;
  }
}
