import type { Model } from "../core/ladder/model.ts";
import type { Config, Notifications, Summarizer } from "../protocol/server.ts";

/** What the server's parts need of their surroundings. */
export interface Host {
  config: Config;
  notify<Name extends keyof Notifications>(name: Name, params: Notifications[Name]): void;
  /** Never given session text. */
  log(message: string): void;
  modelFor(summarizer: Summarizer): Promise<Model>;
  /** Brings an open editor of the session's summary in line with the review. */
  showText(file: string, text: string): Promise<void>;
}
