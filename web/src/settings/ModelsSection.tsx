import { ListPlus, Pencil, Plus, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { listProviders, removeProvider } from "../api/models";
import type { Provider, Providers } from "../api/types";
import { useLoaded } from "../base/loading";
import { address, go } from "../base/router";
import { hasModel, models, refreshModels } from "../chat/models";
import { LocalModel } from "../local/LocalModel";
import { Button } from "../parts/Button";
import { confirm } from "../parts/confirm";
import { Menu } from "../parts/Menu";
import { Failure, Notice } from "../parts/Notice";
import { overlay } from "../parts/Overlay";
import { ModelLine } from "./ModelLine";
import { ModelPicker } from "./ModelPicker";
import { ProviderDialog } from "./ProviderDialog";
import { t } from "./strings";

const chooseModels = (provider: Provider) =>
  overlay((close) => <ModelPicker provider={provider} onClose={close} />);

const isLocal = ({ kind }: Provider) => kind === "gguf";

export function ModelsSection() {
  const { value, error, reload } = useLoaded(
    async () => (await Promise.all([listProviders(), refreshModels()]))[0],
    [models.value?.length],
  );

  const edit = (kinds: Providers["kinds"], provider?: Provider) =>
    overlay((close) => (
      <ProviderDialog
        kinds={kinds}
        provider={provider}
        onChange={reload}
        onConnected={provider ? close : chooseModels}
        onClose={close}
      />
    ));

  useEffect(() => {
    if (!value || !address.value.searchParams.has("add")) return;
    go(location.pathname, { replace: true });
    if (value.can_add) edit(value.kinds);
  }, [value]);
  if (!value) return <Failure error={error} retry={reload} />;

  const remove = (provider: Provider) =>
    confirm(
      t("removeProvider"),
      isLocal(provider)
        ? t("removeLocalText", { path: provider.url })
        : t("removeProviderText", { name: provider.name }),
      () => removeProvider(provider.id).then(reload),
    );

  const menuOf = (provider: Provider) => () => [
    ...(isLocal(provider)
      ? []
      : [{ label: t("editProvider"), icon: Pencil, run: () => edit(value.kinds, provider) }]),
    { label: t("removeProvider"), icon: Trash2, danger: true, run: () => remove(provider) },
  ];

  return (
    <>
      <p class="settings-text">{t("modelsText")}</p>
      {value.providers.map((provider) => (
        <section key={provider.id} class="card" aria-label={provider.name}>
          <div class="card-line">
            <div class="spacer clipped">
              <h3 class="clipped">{provider.name}</h3>
              <p class="muted clipped">{provider.from_environment ? t("fromEnvironment") : provider.url}</p>
            </div>
            {!isLocal(provider) && (
              <Button icon={ListPlus} onClick={() => chooseModels(provider)}>
                {t("chooseModels")}
              </Button>
            )}
            {!provider.from_environment && (
              <Menu label={t("providerMenu", { name: provider.name })} items={menuOf(provider)} />
            )}
          </div>
          {models.value
            ?.filter((model) => model.provider_id === provider.id)
            .map((model) => (
              <ModelLine key={model.id} model={model} />
            ))}
        </section>
      ))}
      {!value.can_add && <Notice text={t("mayNotAdd")} />}
      <div class="row">
        {hasModel() && (
          <a class="button primary" href="/">
            {t("startChat")}
          </a>
        )}
        {value.can_add && (
          <Button
            kind={value.providers.length ? "plain" : "primary"}
            icon={Plus}
            onClick={() => edit(value.kinds)}
          >
            {t("addProvider")}
          </Button>
        )}
      </div>
      <LocalModel />
    </>
  );
}
