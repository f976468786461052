// Our entries in one of the agent's settings files. Every edit is parsed again, and compared with what it should mean.
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/errors.ts";
import { isObject, type Json } from "../../core/json.ts";
import type { Installation, Registration } from "../connector.ts";
import { AgentFile, namesInstalledCopy } from "./agent-file.ts";
import type { Format, SettingPath } from "./format.ts";

export interface SettingsEntry {
  /** The keys of the object or list that holds it. */
  container: string[];
  /** Its key in an object. With none, it goes last in a list. */
  name?: string;
  value: Json;
  /** The first of ours in the container, under whichever $FOLDCHECK_HOME, and whether it is for this one. */
  find(container: unknown): { path: SettingPath; isCurrent: boolean } | undefined;
}

interface SettingsFile {
  file: string;
  format: Format;
  change: string;
  entries: SettingsEntry[];
  /** What a new file starts with. */
  initial?: string;
}

const getValue = (root: unknown, path: SettingPath): unknown =>
  path.reduce((value, key) => (value as Json | undefined)?.[key], root);

const isEmpty = (value: unknown): boolean => typeof value === "object" && !!value && !Object.keys(value).length;

/** A file's text and its meaning, which are edited side by side. */
class Draft {
  text: string;
  readonly value: Json;
  private readonly file: string;
  private readonly format: Format;

  constructor({ file, format }: SettingsFile, text: string) {
    this.file = file;
    this.format = format;
    this.text = text;
    try {
      this.value = structuredClone(format.parse(text));
    } catch {
      throw new InputError(`${file} is not valid ${format.name}. Mend it, then try again.`);
    }
  }

  /** Gives the containers that had to be made. */
  add({ container, name, value }: SettingsEntry): string[] {
    const held = getValue(this.value, container);
    const paths = container.map((_, at) => container.slice(0, at + 1));
    const missing = paths.filter((path) => getValue(this.value, path) === undefined);
    if (held !== undefined && !(name ? isObject(held) : Array.isArray(held))) throw this.refuse();
    if (name && getValue(held, [name]) !== undefined) {
      throw new InputError(`${this.file} has an entry of your own named ${name}. Remove or rename it first.`);
    }
    const [first = [...container, name ?? (held as unknown[] | undefined)?.length ?? 0]] = missing;
    const added = missing.length
      ? container
          .slice(first.length)
          .reduceRight<unknown>((inner, key) => ({ [key]: inner }), name ? { [name]: value } : [value])
      : value;
    this.edit(() => {
      Object.assign(getValue(this.value, first.slice(0, -1)) as Json, { [first.at(-1) ?? ""]: added });
      return this.format.insert(this.text, first, added);
    });
    return missing.map((path) => path.join("."));
  }

  /** Also removes the containers that `wasMade` names, once they are empty. False if there was nothing. */
  remove({ container, find }: SettingsEntry, wasMade: (keys: string) => boolean): boolean {
    const locate = () => find(getValue(this.value, container));
    if (!locate()) return false;
    for (let found = locate(); found; found = locate()) this.removeAt([...container, ...found.path]);
    for (let path = container; path.length && isEmpty(getValue(this.value, path)); path = path.slice(0, -1)) {
      if (wasMade(path.join("."))) this.removeAt(path);
    }
    return true;
  }

  private removeAt(path: SettingPath): void {
    this.edit(() => {
      const parentPath = path.slice(0, -1);
      const parent = getValue(this.value, parentPath);
      if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
      else delete (parent as Json)[String(path.at(-1))];
      const text = this.format.remove(this.text, path);
      // A table that only its members spelled out goes with the last of them.
      if (isEmpty(parent) && getValue(this.format.parse(text), parentPath) === undefined) {
        delete (getValue(this.value, parentPath.slice(0, -1)) as Json)[String(parentPath.at(-1))];
      }
      return text;
    });
  }

  /** `change` edits the value, and gives the text that should mean the same. */
  private edit(change: () => string): void {
    try {
      this.text = change();
      if (isDeepStrictEqual(structuredClone(this.format.parse(this.text)), this.value)) return;
    } catch {
      // The text has a form that the edit did not foresee.
    }
    throw this.refuse();
  }

  private refuse(): InputError {
    return new InputError(
      `Foldcheck cannot edit ${this.file} without changing something else in it, so it left the file alone. ` +
        "Look for a key that is there twice, or a list of servers or hooks in an unusual form.",
    );
  }
}

export function settingsEntries(settings: SettingsFile, { folder }: Installation): Registration {
  const { file, change, entries, initial = settings.format.blank } = settings;
  return {
    change,
    async isPresent() {
      const { text } = await AgentFile.read(file, folder);
      if (!namesInstalledCopy(text)) return false;
      const { value } = new Draft(settings, text);
      return entries.every(({ container, find }) => find(getValue(value, container))?.isCurrent);
    },
    findLeftover: async () => (namesInstalledCopy((await AgentFile.read(file, folder)).text) ? file : undefined),
    async add() {
      const stored = await AgentFile.read(file, folder);
      stored.assertUtf8();
      const wasEmpty = !stored.text.trim();
      const draft = new Draft(settings, wasEmpty ? initial : stored.text);
      const madeKeys = entries.flatMap((entry) => {
        draft.remove(entry, () => false);
        return draft.add(entry);
      });
      await stored.extend(draft.text, { madeKeys, wasEmpty });
    },
    async remove() {
      const stored = await AgentFile.read(file, folder);
      if (!namesInstalledCopy(stored.text)) return false;
      const { madeFile, madeKeys, wasEmpty } = await stored.readNote();
      const draft = new Draft(settings, stored.text);
      const removed = entries.filter((entry) =>
        draft.remove(entry, (keys) => !!(madeFile || madeKeys?.includes(keys))),
      );
      if (!removed.length) return false;
      const isBare = draft.text.replace(/\s/g, "") === initial.replace(/\s/g, "");
      await (isBare && madeFile ? stored.delete(draft.text) : stored.replace(isBare && wasEmpty ? "" : draft.text));
      return true;
    },
  };
}
