import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pressed, shortcuts } from "../base/shortcuts";
import { IconButton } from "./Button";
import { t } from "./strings";
import "./side-panel.css";

interface Props {
  title: string;
  /** It has made way for the text, and keeps its state. */
  aside: boolean;
  onAside(): void;
  onClose(): void;
  children: ComponentChildren;
}

export const panelCovers = () => matchMedia("(width < 68rem)").matches;

/** A panel beside the text. On a narrow screen it takes the text's place. */
export function SidePanel({ title, aside, onAside, onClose, children }: Props) {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (pressed(event, shortcuts.lists.close) && !(event.target as Element).closest("dialog, [popover]"))
      onClose();
  }

  function onClick({ target }: MouseEvent) {
    if (panelCovers() && (target as Element).closest('a[href*="?message="]')) onAside();
  }

  return (
    <section
      ref={panel}
      class="side-panel"
      aria-label={title}
      data-aside={aside}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div class="side-panel-head">
        <h2>{title}</h2>
        <IconButton icon={X} label={t("close")} onClick={onClose} />
      </div>
      <div class="side-panel-body">{children}</div>
    </section>
  );
}
