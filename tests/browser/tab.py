"""The client as a writer sees it."""

import re
from pathlib import Path

from playwright.sync_api import expect

WEB = Path(__file__).parents[2] / "web"
AXE = WEB / "node_modules" / "axe-core" / "axe.min.js"
RUN_AXE = "async ([within, options]) => (await axe.run(within, options)).violations"
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


class Tab:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("article")
        self.texts = page.locator(".message-body > .prose")
        self.composer = page.get_by_role("textbox", name="Message", exact=True)
        self.editor = page.get_by_role("textbox", name="Text of the message")
        self.dialog = page.get_by_role("dialog")
        self.alert = page.get_by_role("alert")
        self.sidebar = page.get_by_role("navigation", name="Conversations")
        self._errors = []
        self._expected = []
        # Chromium logs a breach of the content security policy, and each failed request, as an error.
        page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        page.on("pageerror", lambda error: self._errors.append(str(error)))

    def expects_failed_requests(self, pattern):
        self._expected.append(f"Failed to load resource.*({pattern})")

    def unexpected_errors(self):
        return [error for error in self._errors if not any(re.search(one, error) for one in self._expected)]

    def button(self, name, message=None):
        scope = self.page if message is None else self.messages.nth(message)
        return scope.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def pick(self, item):
        self.page.get_by_role("menu").locator("button").filter(has_text=item).first.click()

    def menu(self, message, item):
        self.button("Message menu", message).click()
        self.pick(item)

    def send(self, text):
        expect(self.page.locator("dialog:modal")).to_have_count(0)  # Until it has closed, it takes the text.
        self.composer.fill(text)
        self.button("Send").click()

    def edit(self, message, text, then=None):
        self.button("Edit", message).click()
        self.editor.fill(text)
        if then:
            self.button(then).click()
            expect(self.editor).to_be_hidden()

    def shows(self, *texts):
        """Wait until these are the messages, and none is still arriving."""
        expect(self.texts).to_have_text(list(texts))
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def arrows(self, message):
        return self.messages.nth(message).locator(".arrows")

    def drop(self, name, text):
        files = self.page.evaluate_handle(
            """([name, text]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([text], name));
                return transfer;
            }""",
            [name, text],
        )
        expect(self.composer).to_be_visible()
        self.page.dispatch_event("main", "dragover", {"dataTransfer": files})
        expect(self.page.get_by_text("Drop to import")).to_be_visible()
        self.page.dispatch_event("main", "drop", {"dataTransfer": files})

    def faults(self, within="html"):
        """What axe finds wrong in either theme, and whether the page spills sideways."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = []
        for theme, rules in (("light", WCAG_AA), ("dark", ["cat.color"])):
            self.page.emulate_media(color_scheme=theme)
            options = {"runOnly": rules, "rules": {"color-contrast-enhanced": {"enabled": False}}}
            violations = self.page.evaluate(RUN_AXE, [within, options])
            found += [(theme, one["id"], node["html"]) for one in violations for node in one["nodes"]]
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("the page is wider than the screen")
        return found


def texts_of(chat, version=None):
    return [message.text for message in chat.messages(version)]
