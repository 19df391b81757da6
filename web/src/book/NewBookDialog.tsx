import { Import } from "lucide-preact";
import { createBook } from "../api/books";
import { putSettings } from "../api/conversations";
import { go } from "../base/router";
import { NO_SETTINGS } from "../chat/chat";
import { chooseFiles } from "../importing/DropZone";
import { Button } from "../parts/Button";
import { Field } from "../parts/Field";
import { FormDialog } from "../parts/FormDialog";
import { t } from "./strings";

export default function NewBookDialog({ onClose }: { onClose(): void }) {
  async function create(field: (name: string) => string) {
    const { id } = await createBook(field("title"));
    if (field("style").trim()) await putSettings(id, { ...NO_SETTINGS, style: field("style") });
    onClose();
    go(`/c/${id}`);
  }
  return (
    <FormDialog title={t("newBook")} action={t("create")} onSubmit={create} onClose={onClose}>
      <Field label={t("title")}>{(tie) => <input {...tie} name="title" required dir="auto" />}</Field>
      <Field label={t("style")} hint={t("styleHint")}>
        {(tie) => <textarea {...tie} name="style" rows={3} dir="auto" />}
      </Field>
      <p class="row muted">
        {t("begun")}
        <Button icon={Import} onClick={chooseFiles}>
          {t("import")}
        </Button>
      </p>
    </FormDialog>
  );
}
