import type { Json } from "../core/json.ts";

/** No record of an agent's goes this deep, and a comparison that did could overflow the stack. */
const MAX_DEPTH = 32;

/** Whether both would be written as the same JSON, down to the order of their fields. */
function isSame(one: unknown, other: unknown, depth = 0): boolean {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return Object.is(one, other);
  if (depth > MAX_DEPTH || Array.isArray(one) !== Array.isArray(other)) return false;
  const [keys, otherKeys] = [Object.keys(one), Object.keys(other)];
  return (
    keys.length === otherKeys.length &&
    keys.every((key, at) => key === otherKeys[at] && isSame((one as Json)[key], (other as Json)[key], depth + 1))
  );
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
