import type { Request } from "../protocol/view.ts";
import { send } from "./bridge.ts";

interface Props {
  does: Request;
  kind?: "primary" | "secondary" | "link";
  /** The id of the element that says what it acts on. */
  about?: string;
  disabled?: boolean;
  children: string;
}

export function Button({ does, kind = "secondary", about, disabled, children }: Props) {
  return (
    <button type="button" class={kind} aria-describedby={about} disabled={disabled} onClick={() => send(does)}>
      {children}
    </button>
  );
}
