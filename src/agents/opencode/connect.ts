// OpenCode and Kilo Code load one plug-in, which rewrites each request and brings the history tools.
import { InputError } from "../../core/errors.ts";
import { pluginFile } from "../connecting/script-line.ts";
import type { Connector } from "../connector.ts";
import { hasPluginLoaded } from "./route.ts";
import { dataFolder, pluginsFolder, type Variant } from "./variants.ts";

export const makeConnector = (variant: Variant): Connector => ({
  home: () => dataFolder(variant),
  hasOwnTools: true,
  plugin: { folder: "opencode", isLoaded: (session) => hasPluginLoaded(variant, session) },
  registrations: (installation) => [pluginFile(pluginsFolder(variant), installation)],
  // The plug-in has the database read by the Node or VS Code that installs it.
  check: () =>
    import("node:sqlite").then(
      () => undefined,
      () => {
        throw new InputError(
          `Connecting ${variant.name} needs Node 22.13 or later, and this is ${process.versions.node}.`,
        );
      },
    ),
  reload: `restart ${variant.name}`,
});
