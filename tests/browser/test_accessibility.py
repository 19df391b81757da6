import pytest
from playwright.sync_api import expect

RICH = """## Plan

- [x] Book the *train*, see [the timetable](https://example.org)

| Day | Place |
|---|---|
| 1 | Alfama |

> Walk early.

```python
def cost(days):  # in euros
    return f"{days * 80} EUR"
```
"""

on_both_screens = pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])


@on_both_screens
def test_the_conversation_and_its_windows_pass_axe(open_tab, chat, model, phone):
    reply = chat.fork(chat.messages()[1], RICH, source="GENERATE", reasoning="Keep it short.")
    chat.edit(reply, RICH.replace("early", "late"))
    model.fail(500, "Overloaded")
    tab = open_tab(chat, phone=phone)
    tab.send("When?")
    expect(tab.alert).to_be_visible()
    tab.edit(0, "Where else?")
    assert tab.faults() == []

    tab.button("Message menu", 1).click()
    expect(tab.page.get_by_role("menu")).to_be_in_viewport(ratio=1)
    assert tab.faults(within=".menu") == []
    tab.pick("History")
    expect(tab.dialog.locator("ins")).to_be_visible()
    assert tab.faults() == []
    tab.button("Close").click()

    tab.button("Inspect the prompt").click()
    expect(tab.dialog).to_contain_text("When?")
    assert tab.faults() == []
    tab.button("Close").click()

    if phone:
        tab.button("Panels").click()
        tab.pick("Conversation settings")
    else:
        tab.button("Conversation settings").click()
    expect(tab.field("System prompt")).to_be_visible()
    assert tab.faults() == []


@on_both_screens
def test_the_first_screen_import_and_settings_pass_axe(open_tab, provider, phone):
    tab = open_tab(phone=phone)
    expect(tab.link("Add a provider")).to_be_visible()
    assert tab.faults() == []
    tab.drop("story.md", "# One\n\nIt rained.")
    expect(tab.button("Done")).to_be_visible()
    assert tab.faults() == []
    tab.button("Done").click()

    tab.link("Add a provider").click()
    tab.button("Ollama").click()
    expect(tab.field("Address")).to_have_value("http://localhost:11434/v1")
    tab.field("Address").fill(provider.url)
    assert tab.faults() == []
    tab.button("Connect").click()
    tab.field("mock").check()
    assert tab.faults() == []
    tab.button("Done").click()
    for section in ("Models", "Account", "API tokens", "Appearance"):
        tab.link(section).click()
        expect(tab.page.get_by_role("heading", name=section)).to_be_visible()
        assert tab.faults() == []


def test_signing_in_passes_axe(open_tab):
    tab = open_tab(signed_in=False, phone=True)
    tab.expects_failed_requests("401")
    expect(tab.button("Sign in")).to_be_visible()
    assert tab.faults() == []
