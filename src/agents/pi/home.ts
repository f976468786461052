import { folderFrom } from "../../files/paths.ts";

export const agentFolder = (): string => folderFrom("PI_CODING_AGENT_DIR", ".pi", "agent");
