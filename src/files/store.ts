// Versioned JSON files under $FOLDCHECK_HOME, private to the user and each written atomically.
import { createHash } from "node:crypto";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { isObject, tryParse } from "../core/json.ts";
import { writeAtomically } from "./atomic.ts";
import { filesIn, foldcheckHome } from "./paths.ts";

const VERSION = 1;

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

export const makePrivateFolder = (folder: string) => mkdir(folder, { recursive: true, mode: 0o700 });

/** One folder of values, each in a file named after its key. */
export class Store<Value extends object> {
  private readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  get folder(): string {
    return foldcheckHome(this.name);
  }

  pathOf(key: string): string {
    return foldcheckHome(this.name, `${digest(key)}.json`);
  }

  get(key: string): Promise<Value | undefined> {
    return this.load(this.pathOf(key));
  }

  /** A file that cannot be read is reported and left out, so that it does not hide the others. */
  async all(report: (error: unknown) => void = () => {}): Promise<Value[]> {
    const values: Value[] = [];
    for (const file of await filesIn(this.folder)) {
      const value = file.endsWith(".json") ? await this.load(file).catch(report) : undefined;
      if (value) values.push(value);
    }
    return values;
  }

  async put(key: string, value: Value): Promise<void> {
    const file = this.pathOf(key);
    await makePrivateFolder(dirname(file));
    await writeAtomically(file, JSON.stringify({ v: VERSION, ...value }));
  }

  remove(key: string): Promise<void> {
    return rm(this.pathOf(key), { force: true });
  }

  private async load(file: string): Promise<Value | undefined> {
    const source = await readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
    });
    if (source === undefined) return undefined;
    const stored = tryParse(source.trim());
    if (!isObject(stored)) throw new InputError(`${file} is damaged. Move it away to carry on without it.`);
    const { v, ...value } = stored;
    if (v !== VERSION) throw new InputError(`${file} has format version ${v}, which needs a newer Foldcheck.`);
    return value as Value;
  }
}
