import type { Parameters } from "../base/router";
import { Bar } from "../parts/Bar";
import { allowedSections } from "./sections";
import { t } from "./strings";
import "./settings.css";

export default function SettingsScreen({ section: name }: Parameters) {
  const allowed = allowedSections();
  const open = allowed.find((section) => section.name === name) ?? allowed[0];
  return (
    <div class="screen">
      <Bar title={t("title")} />
      <div class="settings">
        <div class="column stack">
          <nav class="pills sections" aria-label={t("sections")}>
            {allowed.map((section) => (
              <a
                key={section.name}
                href={`/settings/${section.name}`}
                aria-current={section === open ? "page" : undefined}
              >
                {section.title()}
              </a>
            ))}
          </nav>
          {open && (
            <>
              <h2>{open.title()}</h2>
              <open.Content />
            </>
          )}
        </div>
      </div>
    </div>
  );
}
