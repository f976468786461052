// Most agents load a plug-in from a folder of theirs, so a link is all that it takes, and no setting changes.
// They ignore a link whose target is gone.
import { lstat, mkdir, readlink, rmdir, symlink, unlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { Installation, Registration } from "../connector.ts";
import { readNote, writeNote } from "./notes.ts";

export function linkIn(plugins: string, { folder }: Installation): Registration {
  const link = join(plugins, "foldcheck");
  const target = () => readlink(link).then(resolve, () => "");
  const isOurs = async () => (await target()).endsWith(join("installed", basename(folder)));
  return {
    change: `links to it from ${link}`,
    isPresent: async () => (await target()) === folder,
    async add() {
      if (await isOurs()) await unlink(link);
      else if (await lstat(link).catch(() => undefined)) {
        throw new InputError(`${link} is not Foldcheck's link. Move it away first.`);
      }
      if (await mkdir(dirname(link), { recursive: true })) await writeNote(folder, link, { madeFolder: true });
      // On Windows a junction needs no privilege. Elsewhere the type is ignored.
      await symlink(folder, link, "junction");
    },
    async remove() {
      if (!(await isOurs())) return false;
      await unlink(link);
      // This fails, as it should, if the person has put something there since.
      if ((await readNote(folder, link)).madeFolder) await rmdir(plugins).catch(() => {});
      return true;
    },
  };
}
