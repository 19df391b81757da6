"""A signed-in tab of Chromium that can tell when it has come to rest."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# The whole of Chromium draws its own controls in a renderer too, and that would count as ours.
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "google-chrome"])), None
)
_FRAMES = "async () => { for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame) }"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


class Tab:
    def __init__(self, browser, server):
        context = browser.new_context(base_url=server.url, locale="en-GB")
        context.request.post("/api/session", data={"link": server.link().partition("#")[2]})
        self.page = page = context.new_page()
        page.set_default_timeout(300_000)
        self._session = browser.new_browser_cdp_session()
        self._waiting, self._asked, self._failed = set(), 0, []
        page.on("request", self._ask)
        page.on("requestfinished", self._answered)
        page.on("requestfailed", self._answered)
        page.on("response", lambda answer: answer.status >= 400 and self._failed.append(answer.url))
        self.open("/")

    def _answered(self, request):
        self._waiting.discard(request)

    def _ask(self, request):
        if request.resource_type != "eventsource":
            self._waiting.add(request)
            self._asked += 1

    def processes(self):
        """Those that run scripts and lay pages out."""
        found = self._session.send("SystemInfo.getProcessInfo")["processInfo"]
        return [process["id"] for process in found if process["type"] == "renderer"]

    def open(self, path):
        self._waiting.clear()
        self.page.goto(path)
        self.rest()

    def press(self, name):
        self.page.locator(f'button[aria-label="{name}"], button:text-is("{name}")').last.dispatch_event(
            "click"
        )
        self.rest()

    def rest(self):
        asked = None
        while self._waiting or asked != self._asked:
            asked = self._asked
            self.page.wait_for_timeout(50)
            if not self._waiting:
                self.page.evaluate(_FRAMES)
        if self._failed:
            raise RuntimeError(f"These requests failed: {self._failed}")

    def leave(self):
        """Or the tab would read again after each write of later operations."""
        self.page.goto("/api/health")
