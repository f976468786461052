import { folderFrom } from "../../files/paths.ts";

export const configFolder = (): string => folderFrom("CLAUDE_CONFIG_DIR", ".claude");
