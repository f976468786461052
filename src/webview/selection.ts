import type { Span } from "../core/text/spans.ts";
import type { FactView } from "../protocol/view.ts";

/** What the person is looking at: a message on one side, and a place in the summary on the other. */
export interface PageSelection {
  /** Of the fact or finding. */
  id?: string;
  entryId?: string;
  span?: Span;
  /** The span is a whole block of the summary, and no words in it stand out. */
  isBlock?: boolean;
  /** It is scrolled to the top, so that what follows it is in view. */
  isAtTop?: boolean;
}

export type Select = (selection: PageSelection) => void;

export const selectFact = ({ id, source, span }: FactView): PageSelection => ({ id, entryId: source?.entryId, span });
