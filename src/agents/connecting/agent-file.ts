// Reads and replaces one of the agent's text files, or refuses where that could harm it.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { access, constants, lstat, mkdir, readFile, rm, rmdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { type Note, readNote, writeNote } from "./notes.ts";

const BYTE_ORDER_MARK = "\uFEFF";

/** Whether the text names an installed copy of ours, under whichever $FOLDCHECK_HOME. */
export const namesInstalledCopy = (text: string): boolean =>
  /installed[\\/]+[\w-]+[\\/]+(?:launch\.sh|launch\.cmd|plugin\.mjs)/.test(text);

export class AgentFile {
  readonly path: string;
  /** Without its byte order mark. Empty if there is no file. */
  readonly text: string;
  private readonly bytes?: Buffer;
  private readonly mark: string;
  /** Our installed copy, which holds the note on this file. */
  private readonly folder: string;

  private constructor(path: string, folder: string, bytes?: Buffer) {
    const whole = bytes?.toString() ?? "";
    this.path = path;
    this.folder = folder;
    this.bytes = bytes;
    this.mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    this.text = whole.slice(this.mark.length);
  }

  static async read(path: string, folder: string): Promise<AgentFile> {
    return new AgentFile(path, folder, existsSync(path) ? await readFile(path) : undefined);
  }

  readNote(): Promise<Note> {
    return readNote(this.folder, this.path);
  }

  assertUtf8(): void {
    if (this.bytes && (!isUtf8(this.bytes) || this.bytes.includes(0))) {
      throw new InputError(`${this.path} is not UTF-8 text, so Foldcheck left it alone. Save it as UTF-8 first.`);
    }
  }

  /** Writes the text with our entries, and notes what that created. */
  async extend(text: string, note: Note = {}): Promise<void> {
    await this.assertWritable();
    const madeFolder = !!(await mkdir(dirname(this.path), { recursive: true }));
    await writeNote(this.folder, this.path, { ...note, madeFolder, madeFile: !this.bytes });
    await this.replace(text);
  }

  async replace(text: string): Promise<void> {
    await this.assertWritable();
    const isUnchanged = () => (this.bytes ? this.bytes.equals(readFileSync(this.path)) : !existsSync(this.path));
    if (await writeAtomically(this.path, this.mark + text, isUnchanged)) return;
    throw new InputError(`Another program changed ${this.path} just now. Try again.`);
  }

  /** Deletes a file that holds nothing of the person's. One that they have put behind a link gets `text` instead. */
  async delete(text: string): Promise<void> {
    if ((await lstat(this.path)).isSymbolicLink()) return this.replace(text);
    await this.assertWritable();
    await rm(this.path);
    // This fails, as it should, if the person has put something there since.
    if ((await this.readNote()).madeFolder) await rmdir(dirname(this.path)).catch(() => {});
  }

  /** Replacing a file needs only its folder to be writable, so the system would not stop us. */
  private async assertWritable(): Promise<void> {
    this.assertUtf8();
    if (!this.bytes) {
      if (!(await lstat(this.path).catch(() => undefined))) return;
      throw new InputError(`${this.path} is a link to a file that does not exist. Mend or remove the link first.`);
    }
    const mayWrite = await access(this.path, constants.W_OK).then(
      () => true,
      () => false,
    );
    if (mayWrite && (await stat(this.path)).mode & 0o222) return;
    throw new InputError(`${this.path} is read-only, so Foldcheck left it alone. Make it writable first.`);
  }
}
