import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Field } from "../parts/Field";

interface Props {
  area: RefObject<HTMLTextAreaElement | null>;
  label: string;
  hint: string;
  text: string;
}

/** A text to place the cursor or select in. It refuses typing, since a read-only field would hide the cursor. */
export function Passage({ area, label, hint, text }: Props) {
  // A browser puts the cursor at the end, and would scroll there.
  useLayoutEffect(() => area.current?.setSelectionRange(0, 0), []);
  return (
    <Field label={label} hint={hint}>
      {(tie) => (
        <textarea
          {...tie}
          ref={area}
          rows={10}
          dir="auto"
          inputMode="none"
          value={text}
          onBeforeInput={(event) => event.preventDefault()}
        />
      )}
    </Field>
  );
}
