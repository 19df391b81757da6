import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";
import { t } from "./strings";
import { Toasts } from "./Toast";
import { Waiting } from "./Waiting";
import "./dialog.css";

interface Props {
  title: string;
  /** What it is about, where the page behind does not show that. */
  subject?: string;
  /** A large dialog fills a phone's screen and lays out its own content. */
  size?: "small" | "large";
  onClose(): void;
  children: ComponentChildren;
}

/** A modal window, open for as long as it is drawn. */
export function Dialog({ title, subject, size = "small", onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const element = dialog.current;
    element?.showModal();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog ref={dialog} class={`dialog ${size}`} aria-labelledby={heading} onCancel={onClose}>
      <div class="dialog-head">
        <h2 id={heading} class="clipped">
          {title}
        </h2>
        {subject && (
          <p class="muted clipped" dir="auto">
            {subject}
          </p>
        )}
        <IconButton icon={X} label={t("close")} onClick={onClose} />
      </div>
      <div class="dialog-body">{children}</div>
      <Waiting />
      <Toasts />
    </dialog>
  );
}
