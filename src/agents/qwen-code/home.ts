import { folderFrom } from "../../files/paths.ts";

export const qwenHome = (): string => folderFrom("QWEN_HOME", ".qwen");
