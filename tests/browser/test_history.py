"""Each action of the history window, on a desktop and on a phone."""

import re

import pytest
from playwright.sync_api import expect

on_both_screens = pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])


@pytest.fixture
def history(chat):
    """A generated reply that was edited three times."""
    reply = chat.append("assistant", "Faro.", source="GENERATE", reasoning="It is warm there.")
    for text in ("Porto.", "Braga.", "Sintra."):
        reply = chat.edit(reply, text)
    return chat.history(reply)


def address(history, revision=None):
    path = f"/c/{history.conversation.id}/history/{history.message_id}"
    return f"{path}?revision={revision.id}" if revision else path


def texts(history, deleted=False):
    return [history.text(revision) for revision in history.revisions(deleted)]


def lists(tab, *numbers):
    expect(tab.page.locator(".revisions button")).to_have_text([str(number) for number in numbers])


def act_on(tab, number, item):
    tab.button(f"Revision {number}").click()
    tab.button("Revision menu").click()
    tab.pick(item)


def asking(tab, title):
    return tab.page.get_by_role("dialog", name=title)


def agree(tab, title):
    asking(tab, title).locator("[type=submit]").click()
    expect(asking(tab, title)).to_be_hidden()


@on_both_screens
def test_an_earlier_text_is_two_clicks_away_and_can_be_copied_restored_and_rolled_back_to(
    open_tab, chat, history, phone
):
    tab = open_tab(chat, phone=phone)
    tab.button("History (4)").click()
    tab.button("Revision 1").click()
    text = tab.page.locator(".revision-text")
    expect(text).to_contain_text("Faro.")
    expect(text).not_to_contain_text("It is warm there.")
    text.get_by_text("Reasoning").click()
    expect(text).to_contain_text("It is warm there.")
    tab.button("Copy text").click()
    expect(tab.dialog).to_contain_text("Copied")
    assert tab.page.evaluate("navigator.clipboard.readText()") == "Faro."
    tab.button("Dismiss").click()

    tab.button("Restore").click()
    lists(tab, 5, 4, 3, 2, 1)
    tab.shows("Where to?", "Lisbon.", "Faro.")
    tab.button("Dismiss").click()

    tab.button("Revision 2").click()
    tab.button("Roll back").click()
    expect(asking(tab, "Roll back")).to_contain_text("3 newer revisions go to the trash")
    assert len(history.revisions()) == 5
    agree(tab, "Roll back")
    lists(tab, 2, 1)
    tab.shows("Where to?", "Lisbon.", "Porto.")
    assert history.trashed() == 3


@on_both_screens
def test_a_revision_is_saved_and_a_label_is_set_changed_and_removed(open_tab, history, phone):
    tab = open_tab(path=address(history), phone=phone)
    labels = tab.page.locator(".revision-label")
    tab.button("Save revision").click()
    tab.field("Label").fill("Sent to Ana")
    agree(tab, "Save revision")
    lists(tab, 5, 4, 3, 2, 1)
    for item, label in (
        ("Add a label", "<b>North</b>"),
        ("Change the label", "Douro"),
        ("Change the label", ""),
    ):
        act_on(tab, 2, item)
        tab.field("Label").fill(label)
        agree(tab, "Label revision 2")
        expect(labels).to_have_text(["Sent to Ana", label] if label else ["Sent to Ana"])
    assert [(one.source, one.label) for one in history.revisions() if one.label] == [
        ("SNAPSHOT", "Sent to Ana")
    ]


@on_both_screens
def test_a_revision_is_trashed_taken_out_and_purged(open_tab, history, phone):
    tab = open_tab(path=address(history), phone=phone)
    tab.button("Revision menu").click()
    expect(tab.page.get_by_role("menuitem")).to_have_text(["Add a label…"])
    tab.page.keyboard.press("Escape")

    act_on(tab, 2, "Move to the trash")
    lists(tab, 4, 3, 1)
    tab.button("Undo").click()
    lists(tab, 4, 3, 2, 1)

    history.trash(history.revisions()[2])
    tab.field("Show trash (1)").check()
    expect(tab.page.get_by_text("In the trash")).to_be_visible()
    assert tab.faults() == []
    act_on(tab, 3, "Take out of the trash")
    expect(tab.field("Show trash (0)")).to_be_checked()

    act_on(tab, 2, "Purge")
    expect(asking(tab, "Purge")).to_contain_text("Backups hold removed text until they rotate.")
    agree(tab, "Purge")
    lists(tab, 4, 3, 1)
    assert texts(history, deleted=True) == ["Faro.", "Braga.", "Sintra."]


@on_both_screens
@pytest.mark.parametrize("menu", ["History menu", "Conversation menu"])
def test_emptying_and_clearing_first_say_how_much_goes(open_tab, chat, history, menu, phone):
    _, second, third, _ = history.revisions()
    history.label(second, "Keep")
    history.trash(second)
    history.trash(third)
    tab = open_tab(path=address(history) if menu == "History menu" else f"/c/{chat.id}", phone=phone)

    tab.button(menu).click()
    tab.pick("Empty revision trash")
    expect(asking(tab, "Empty trash")).to_contain_text("This removes 1 revision for good.")
    agree(tab, "Empty trash")
    assert texts(history, deleted=True) == ["Faro.", "Porto.", "Sintra."]

    tab.button(menu).click()
    tab.pick("Clear history")
    expect(asking(tab, "Clear history")).to_contain_text("This removes 0 revisions for good.")
    tab.page.get_by_label("Keep labelled revisions").uncheck()
    expect(asking(tab, "Clear history")).to_contain_text("This removes 2 revisions for good.")
    assert len(texts(history, deleted=True)) == 3
    agree(tab, "Clear history")
    assert texts(history, deleted=True) == ["Sintra."]


def test_a_long_history_opens_at_the_page_of_its_address(open_tab, server, chat, history):
    with server.library.transaction():
        for number in range(5, 251):
            chat.edit(history.message_id, f"Day {number}.")
    tab = open_tab(path=address(history, history.revisions()[50]))
    expect(tab.button("Revision 51")).to_be_in_viewport()
    lists(tab, *range(150, 50, -1))
    expect(tab.dialog.locator("del")).to_have_text(["50"])
    tab.button("Older revisions").click()
    lists(tab, *range(50, 0, -1))
    tab.field("Page").select_option(label="Revisions 250 to 151")
    expect(tab.button("Revision 250")).to_have_attribute("aria-current", "true")


def test_an_address_shows_a_trashed_revision_and_says_when_it_is_gone(open_tab, history):
    second = history.revisions()[1]
    history.trash(second)
    tab = open_tab(path=address(history, second))
    expect(tab.dialog.locator("ins")).to_have_text(["Porto"])
    tab.button("Revision 1").click()
    expect(tab.field("Show trash (1)")).to_be_checked()
    tab.field("Show trash (1)").uncheck()
    lists(tab, 4, 3, 1)

    history.purge(second)
    tab.page.goto(address(history, second))
    expect(tab.dialog).to_contain_text("no longer in the history")
    expect(tab.button("Revision 4")).to_have_attribute("aria-current", "true")


@pytest.mark.parametrize("limit", [0, 1])
def test_a_restore_can_be_undone_where_the_limit_keeps_no_earlier_text(open_tab, chat, history, limit):
    chat.set_history_limit(limit)
    chat.edit(history.message_id, "Tavira.")
    tab = open_tab(path=address(history, history.revisions()[0]))
    expect(tab.dialog).to_contain_text(re.compile("Limit: .* from this conversation"))
    expect(tab.button("Save revision")).to_be_enabled(enabled=limit > 0)
    tab.expects_failed_requests("404")  # Undo may prune a revision just as the window asks for it.
    tab.button("Restore").click()
    tab.shows("Where to?", "Lisbon.", "Faro.")
    tab.button("Undo").click()
    tab.shows("Where to?", "Lisbon.", "Tavira.")
