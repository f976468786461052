import { isObject, type Json } from "../core/json.ts";

/** No record of an agent's goes this deep, and a comparison that did could overflow the stack. */
const MAX_DEPTH = 32;

/** Whether both would be written as the same JSON, down to the order of their fields. */
function isSame(one: unknown, other: unknown, depth = 0): boolean {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return Object.is(one, other);
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((each, at) => isSame(each, other[at], depth + 1));
  }
  if (!isObject(one) || !isObject(other)) return false;
  const keys = Object.keys(other);
  let at = 0;
  for (const key in one) if (key !== keys[at++] || !isSame(one[key], other[key], depth + 1)) return false;
  return at === keys.length;
}

/** Lets a value that an agent stores many times be held once. No such value may be changed afterwards. */
export class Repeats {
  private readonly newest = new Map<string, Json>();

  /** The value that last had this key, if it is the same. Otherwise the given one. */
  share(key: string, value: Json): Json {
    const known = this.newest.get(key);
    if (known && isSame(known, value)) return known;
    this.newest.set(key, value);
    return value;
  }
}
