import { History, Search, SearchX } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { me } from "../api/client";
import { getConversation } from "../api/conversations";
import { hasTouchKeyboard } from "../base/keys";
import { useLoaded } from "../base/loading";
import { address } from "../base/router";
import { Button } from "../parts/Button";
import { Choice } from "../parts/Choice";
import { Dialog } from "../parts/Dialog";
import { Empty, Failure } from "../parts/Notice";
import { WhenNear } from "../parts/WhenNear";
import { HitView } from "./HitView";
import { useHits } from "./hits";
import type { Within } from "./opening";
import { t } from "./strings";
import "./search.css";

const SCOPES = ["library", "folder", "conversation"] as const;
type Scope = (typeof SCOPES)[number];

const BLANK = { text: "", history: false, activeOnly: false };
/** The window opens as its user left it, so that the next hit is one key away. */
let left = { user: "", form: BLANK };

interface Props {
  within: Within;
  text?: string;
  onClose(): void;
}

export default function SearchWindow({ within, text, onClose }: Props) {
  const user = me.value?.user.id ?? "";
  const [form, setForm] = useState(text ? { ...BLANK, text } : left.user === user ? left.form : BLANK);
  left = { user, form };
  const change = (values: Partial<typeof form>) => setForm({ ...form, ...values });

  const conversation = within.conversation ?? address.value.pathname.match(/^\/c\/([^/]+)/)?.[1];
  const open = useLoaded(async () => (conversation ? getConversation(conversation) : undefined), []).value;
  const places = { library: "all", folder: within.folder ?? open?.folder_id, conversation };
  const [scope, setScope] = useState<Scope>(SCOPES.find((one) => one in within) ?? "library");
  const scopes = SCOPES.filter((one) => places[one]);

  const found = useHits({
    q: form.text.trim(),
    history: form.history,
    all_versions: !form.activeOnly,
    ...(scope !== "library" && { [scope]: places[scope] }),
  });

  const field = useRef<HTMLInputElement>(null);
  const results = useRef<HTMLDivElement>(null);
  const links = () => [...(results.current?.querySelectorAll<HTMLElement>(".hit-link") ?? [])];
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  useLayoutEffect(() => results.current?.scrollTo(0, 0), [JSON.stringify(found.query)]);

  // Enter opens the first hit for what is typed, which may still be on its way.
  const [entered, setEntered] = useState(false);
  useEffect(() => {
    if (!entered || !found.settled) return;
    setEntered(false);
    links()[0]?.click();
  }, [entered, found.settled]);

  function onKeyDown(event: KeyboardEvent) {
    const stops = [field.current, ...links()];
    const here = stops.indexOf(event.target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (here < 0) return;
    if (step) {
      event.preventDefault();
      stops[here + step]?.focus();
    } else if (event.key === "Enter" && here === 0) {
      if (hasTouchKeyboard()) field.current?.blur();
      else setEntered(true);
    } else if (/^(.|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) field.current?.focus();
  }

  function onClick({ target, ctrlKey, metaKey, shiftKey }: MouseEvent) {
    if ((target as Element).closest("a") && !(ctrlKey || metaKey || shiftKey)) onClose();
  }

  const count = found.hits.length;
  const asked = Boolean(found.query?.q) && !found.error;
  return (
    <Dialog title={t("search")} size="large" onClose={onClose}>
      <search class="search" onKeyDown={onKeyDown} onClick={onClick}>
        <div class="search-form">
          <div class="search-field">
            <Search />
            <input
              ref={field}
              aria-label={t("field")}
              placeholder={t("field")}
              dir="auto"
              enterKeyHint="search"
              autocomplete="off"
              autocapitalize="none"
              spellcheck={false}
              value={form.text}
              onInput={(event) => change({ text: event.currentTarget.value })}
            />
          </div>
          <div class="row">
            {scopes.length > 1 && (
              <Choice
                label={t("scope")}
                value={scope}
                options={scopes.map((one) => ({ value: one, label: t(one) }))}
                onChoose={setScope}
              />
            )}
            {(["history", "activeOnly"] as const).map((option) => (
              <label key={option} class="check">
                <input
                  type="checkbox"
                  checked={form[option]}
                  onChange={(event) => change({ [option]: event.currentTarget.checked })}
                />
                {t(option)}
              </label>
            ))}
          </div>
        </div>
        <p class="unseen" role="status">
          {asked && (found.more ? t("countSoFar", { count }) : t("count", { count }))}
        </p>
        <div ref={results} class="search-results" data-scrolls>
          {count > 0 && (
            <ul class="plain-list" aria-label={t("hits")}>
              {found.hits.map((hit) => (
                <HitView key={hit.cursor} hit={hit} />
              ))}
            </ul>
          )}
          {found.more && <WhenNear edge={found.hits} run={found.extend} />}
          {asked && count > 0 && !found.more && !form.history && (
            <Button kind="quiet" icon={History} onClick={() => change({ history: true })}>
              {t("tryHistory")}
            </Button>
          )}
          <Failure error={found.error} retry={found.retry} />
          {found.query?.q === "" && <Empty icon={Search} title={t("start")} text={t("startText")} />}
          {asked && count === 0 && (
            <Empty icon={SearchX} title={t("nothing")} text={t("nothingText")}>
              {!form.history && <Button onClick={() => change({ history: true })}>{t("tryHistory")}</Button>}
              {scope !== "library" && <Button onClick={() => setScope("library")}>{t("tryLibrary")}</Button>}
            </Empty>
          )}
        </div>
      </search>
    </Dialog>
  );
}
