// Versioned JSON files under $FOLDCHECK_HOME, private to the user, validated when read and written atomically.
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { type GenericSchema, safeParse } from "valibot";
import { InputError } from "../core/errors.ts";
import { isObject, tryParse } from "../core/json.ts";
import { writeAtomically } from "./atomic.ts";
import { filesIn, foldcheckHome, isMissing } from "./paths.ts";

const VERSION = 1;

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

export const makePrivateFolder = (folder: string) => mkdir(folder, { recursive: true, mode: 0o700 });

/** Whether the error says that the disk is full, or that the place is read-only. */
export const isUnwritable = (error: unknown): boolean =>
  ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "");

export class DamagedFile extends InputError {}

/** One folder of values, each in a file named after its key. A file of a later version is never changed. */
export class Store<Value extends object> {
  private readonly name: string;
  private readonly schema: GenericSchema<unknown, Value>;

  constructor(name: string, schema: GenericSchema<unknown, Value>) {
    this.name = name;
    this.schema = schema;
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
  async all(report: (error: unknown, file: string) => void = () => {}): Promise<Value[]> {
    const values: Value[] = [];
    for (const file of await filesIn(this.folder)) {
      const value = file.endsWith(".json") ? await this.load(file).catch((error) => report(error, file)) : undefined;
      if (value) values.push(value);
    }
    return values;
  }

  /** `toJson` is for a value too large to be made into one string. */
  async put(key: string, value: Value, toJson: (value: object) => Iterable<string> = JSON.stringify): Promise<void> {
    const file = await this.prepareChange(key);
    await makePrivateFolder(dirname(file));
    await writeAtomically(file, toJson({ v: VERSION, ...value }));
  }

  async remove(key: string): Promise<void> {
    await rm(await this.prepareChange(key), { force: true });
  }

  /** Throws if the key's file is of a later version. A damaged one is moved aside, since it may still be mended. */
  private async prepareChange(key: string): Promise<string> {
    const file = this.pathOf(key);
    await this.load(file).catch((error) => {
      if (!(error instanceof DamagedFile)) throw error;
      return rename(file, `${file}.${Date.now()}.damaged`);
    });
    return file;
  }

  private async load(file: string): Promise<Value | undefined> {
    if (isMissing(file)) return undefined;
    const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
    });
    if (!bytes) return undefined;
    const stored = tryParse(bytes.toString().trim());
    const { v, ...fields } = isObject(stored) ? stored : {};
    if (typeof v === "number" && v > VERSION) {
      throw new InputError(`${file} has format version ${v}, which needs a newer Foldcheck.`);
    }
    const parsed = safeParse(this.schema, fields);
    if (v === VERSION && parsed.success) return parsed.output;
    throw new DamagedFile(`${file} is damaged. Move it away to carry on without it.`);
  }
}
