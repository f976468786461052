// A session is three files in one folder. Its address is the transcript. Cline's providers.json holds keys, and is never read.
import { basename, join } from "node:path";
import { folderFrom } from "../../files/paths.ts";

export const clineHome = (): string => folderFrom("CLINE_DIR", ".cline");

export const dataFolder = (): string =>
  process.env.CLINE_DATA_DIR ? folderFrom("CLINE_DATA_DIR") : join(clineHome(), "data");

export const sessionsFolder = (): string =>
  process.env.CLINE_SESSION_DATA_DIR ? folderFrom("CLINE_SESSION_DATA_DIR") : join(dataFolder(), "sessions");

/** A session's folder is named after its id. */
export const transcriptIn = (folder: string): string => join(folder, `${basename(folder)}.messages.json`);

const stemOf = (transcript: string): string => transcript.replace(/\.messages\.json$/, "");

export const manifestOf = (transcript: string): string => `${stemOf(transcript)}.json`;
export const sideFileOf = (transcript: string): string => `${stemOf(transcript)}.compaction.json`;
