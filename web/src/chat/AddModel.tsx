import { Plug } from "lucide-preact";
import { models } from "./models";
import { t } from "./strings";

/** The way on from wherever a model is missed. It draws nothing once there is one. */
export const AddModel = () =>
  models.value?.length === 0 ? (
    <a class="button quiet" href="/settings/models">
      <Plug />
      <span class="clipped">{t("addModel")}</span>
    </a>
  ) : null;
