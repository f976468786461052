import { Masker } from "../core/secrets/masker.ts";
import type { Model } from "../core/summarize/model.ts";

/** The model, with the secrets in each request masked before it is sent. */
export function masked(model: Model): Model {
  // A value that one part of a long session gave away is masked in the later parts too.
  const masker = new Masker();
  return {
    window: model.window,
    async ask({ system, user }, signal) {
      const { mask } = await masker.scan([system, user]);
      return model.ask({ system: mask(system), user: mask(user) }, signal);
    },
  };
}
