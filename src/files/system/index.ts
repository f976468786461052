import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import type { System } from "./system.ts";
import { windows } from "./windows.ts";

const BY_PLATFORM: Partial<Record<NodeJS.Platform, System>> = { darwin: macos, win32: windows };

/** The system that this runs on. It is a copy, so that a test can give it another system's ways. */
export const system: System = { ...(BY_PLATFORM[process.platform] ?? linux) };
