// Foldcheck's plug-in for OpenCode 1 and 2 and Kilo Code. It rewrites each request, and brings the history tools.
import { server } from "./version-1.ts";
import { setup } from "./version-2.ts";

export const plugin = { id: "foldcheck", server, setup };
