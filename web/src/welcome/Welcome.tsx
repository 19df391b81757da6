import { Feather, Import, Plug } from "lucide-preact";
import { chooseFiles } from "../importing/DropZone";
import { LocalModel } from "../local/LocalModel";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Notice";
import { ExampleButton } from "./example";
import { t } from "./strings";

/** The first screen, for as long as the user has no model. */
export default function Welcome() {
  return (
    <div class="welcome">
      <Empty icon={Feather} title={t("title")} text={t("text")}>
        <ExampleButton />
        <a class="button plain" href="/settings/models?add">
          <Plug />
          {t("addProvider")}
        </a>
        <Button icon={Import} onClick={chooseFiles}>
          {t("import")}
        </Button>
      </Empty>
      <LocalModel />
    </div>
  );
}
