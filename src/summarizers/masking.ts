import { maskHistory, scanHistory } from "../core/secrets/mask-history.ts";
import { Masker } from "../core/secrets/masker.ts";
import type { Model } from "../core/summarize/model.ts";

/** The model, with the secrets in each request masked just before it is sent. */
export function masked(model: Model): Model {
  const masker = new Masker();
  return {
    window: model.window,
    async mask(messages, history = []) {
      await scanHistory(history, [], masker);
      return maskHistory(messages, masker);
    },
    async ask({ system, user }, signal) {
      const { mask } = await masker.scan([system, user]);
      return model.ask({ system: mask(system), user: mask(user) }, signal);
    },
  };
}
