// The models that can write a summary's prose. Each is sent its text with secrets masked.
import type { Model } from "../../core/summarize/model.ts";

export { type ModelChoice, modelFor } from "../../summarizers/index.ts";

/** For a model that only the front end can reach. */
export const withMasking = async (model: Model): Promise<Model> =>
  (await import("../../summarizers/masking.ts")).masked(model);
