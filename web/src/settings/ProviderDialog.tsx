import { useState } from "preact/hooks";
import { addProvider, changeProvider, listOffers } from "../api/models";
import type { Provider, Providers } from "../api/types";
import { translate } from "../base/wording";
import { Field } from "../parts/Field";
import { FormDialog } from "../parts/FormDialog";
import { t } from "./strings";

const KNOWN = [
  ["OpenAI", "https://api.openai.com/v1"],
  ["OpenRouter", "https://openrouter.ai/api/v1"],
  ["Ollama", "http://localhost:11434/v1"],
  ["LM Studio", "http://localhost:1234/v1"],
  ["llama.cpp", "http://localhost:8080/v1"],
] as const;

interface Props {
  kinds: Providers["kinds"];
  provider?: Provider;
  onChange(): void;
  onConnected(provider: Provider): void;
  onClose(): void;
}

export function ProviderDialog({ kinds, provider, onChange, onConnected, onClose }: Props) {
  // Once it is stored, a second try after a wrong key or address changes it, and adds no other.
  const [saved, setSaved] = useState(provider);
  const [kind, setKind] = useState(kinds.find((one) => one.kind === provider?.kind) ?? kinds[0]);
  const [url, setUrl] = useState(provider?.url ?? "");
  const compatible = kind?.kind === "openai";

  async function connect(field: (name: string) => string) {
    const fields = {
      name: field("name") || undefined,
      url: field("url").trim() || (saved?.url ? kind?.url : undefined),
      key: field("key").trim() || undefined,
      strict: !provider || !compatible || Boolean(field("strict")),
    };
    const stored = await (saved
      ? changeProvider(saved.id, fields)
      : addProvider({ kind: kind?.kind, ...fields }));
    setSaved(stored);
    onChange();
    await listOffers(stored.id);
    onConnected(stored);
  }

  return (
    <FormDialog
      title={t(provider ? "editProvider" : "addProvider")}
      action={t(provider ? "save" : "connect")}
      onSubmit={connect}
      onClose={onClose}
    >
      {!saved && (
        <Field label={t("kind")}>
          {(tie) => (
            <select
              {...tie}
              onChange={(event) => {
                setKind(kinds[event.currentTarget.selectedIndex]);
                // Another service's address must not get this one's key.
                if (KNOWN.some(([, known]) => known === url)) setUrl("");
              }}
            >
              {kinds.map((one) => (
                <option key={one.kind}>{translate(one.label)}</option>
              ))}
            </select>
          )}
        </Field>
      )}
      {provider && (
        <Field label={t("name")}>
          {(tie) => <input {...tie} name="name" defaultValue={provider.name} />}
        </Field>
      )}
      {compatible && !provider && (
        <div class="pills">
          {KNOWN.map(([name, known]) => (
            <button key={name} type="button" aria-pressed={url === known} onClick={() => setUrl(known)}>
              {name}
            </button>
          ))}
        </div>
      )}
      <Field label={t("address")} hint={compatible ? t("addressHint") : undefined}>
        {(tie) => (
          <input
            {...tie}
            name="url"
            type="url"
            value={url}
            onInput={(event) => setUrl(event.currentTarget.value)}
            placeholder={kind?.url}
          />
        )}
      </Field>
      <Field label={t("key")} hint={t(provider?.has_key ? "keyKeptHint" : "keyHint")}>
        {(tie) => <input {...tie} name="key" type="password" autocomplete="off" />}
      </Field>
      {provider && compatible && (
        <label class="check">
          <input type="checkbox" name="strict" defaultChecked={provider.strict} />
          {t("strict")}
        </label>
      )}
    </FormDialog>
  );
}
