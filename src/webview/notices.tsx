// What the person should know beside the verdict: a waiting agent, a model at work, how the session was read.
import { useEffect, useState } from "preact/hooks";
import { plural } from "../core/format.ts";
import type { View } from "../protocol/view.ts";
import { Button } from "./button.tsx";

const WHOLE =
  "This summary was edited as a whole, and is written as it is. A change here makes it anew, with what you added and without what you deleted.";

export function Notices({ view: { notice, busy, deadline, agentName, warnings, comparison } }: { view: View }) {
  return (
    <div class="notices" aria-live="polite">
      {deadline && (
        <p>
          {agentName} is waiting for your review. <Countdown deadline={deadline} isEdited={!!comparison?.isEdited} />
        </p>
      )}
      {!!comparison?.masked?.length && (
        <p>
          {plural(comparison.masked.length, "secret")} masked. “Masked and edited” lists them, and lets you strike out
          more.
        </p>
      )}
      {busy && (
        <p class="busy">
          {busy}{" "}
          <Button does={{ type: "cancel" }} kind="link">
            Cancel
          </Button>
        </p>
      )}
      {[
        ...new Set([
          notice,
          comparison?.edits?.isWhole && WHOLE,
          comparison?.note,
          comparison?.unchecked,
          comparison?.blocked,
          ...warnings,
        ]),
      ].map((sentence) => sentence && <p key={sentence}>{sentence}</p>)}
    </div>
  );
}

function Countdown({ deadline, isEdited }: { deadline: number; isEdited: boolean }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.round((deadline - now) / 1000));
  return (
    <span role="timer" aria-live="off">
      In {plural(seconds, "second")} {isEdited ? "it goes on, and your draft is kept" : "the check alone decides"}. Each
      edit restarts the clock.
    </span>
  );
}
