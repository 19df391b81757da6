from playwright.sync_api import expect

from tests.browser.tab import texts_of
from tests.fixtures.provider import Pause, Use


def test_an_agent_works_asks_and_its_changes_are_reviewed_applied_and_undone(open_tab, server, model):
    book = server.library.create("Lighthouse", "book")
    first, second = (
        book.append("assistant", text) for text in ("Anna lit the lamp at dusk.", "The sea was calm.")
    )
    model.reply(
        Use("edit-part", message_id=first.id, text="Mira lit the lamp at night."),
        Use("append-part", text="Dawn."),
    )
    model.reply(gate := Pause(), Use("ask-user", question="Keep the calm sea?"))
    model.reply(Use("delete-part", message_id=second.id), Use("set-history-limit", limit=1))
    model.reply("Anna is **Mira** now.")
    tab = open_tab(book)
    tab.button("Agents").click()
    tab.field("Task").fill("Rename Anna.")
    assert tab.faults() == []
    tab.button("Start").click()
    expect(tab.page.get_by_role("log")).to_contain_text("append-part")
    gate.release()
    expect(tab.page.get_by_role("log")).to_contain_text("Keep the calm sea?")
    book.edit(first, "Anna lit the lamp at six.")
    tab.field("Your answer").fill("No.")
    assert tab.faults() == []
    tab.page.get_by_role("region", name="Agents").get_by_role("button", name="Send").click()
    expect(tab.page.get_by_role("log")).to_contain_text("Anna is Mira now.")

    tab.link("Review").click()
    expect(tab.button("Apply 4 changes")).to_be_disabled()
    assert tab.faults() == []
    tab.page.get_by_role("radio", name="Yours").check()
    tab.page.get_by_role("checkbox", name="The sea was calm.").uncheck()
    tab.page.get_by_role("region", name="Dawn.").get_by_role("button", name="Edit this text").click()
    tab.field("Your wording").fill("Dawn came.")
    tab.page.reload()
    tab.button("Apply 3 changes").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("revisions")
    tab.page.get_by_role("dialog").locator("[type=submit]").click()
    expect(tab.page.get_by_text("3 changes applied")).to_be_visible()
    assert texts_of(book) == ["Mira lit the lamp at six.", "The sea was calm.", "Dawn came."]

    tab.button("Undo").click()
    expect(tab.page.get_by_text("Anna lit the lamp at six.")).to_be_visible()
    assert (texts_of(book), book.history_limit().value) == (["Anna lit the lamp at six.", second.text], None)


def test_a_slash_opens_the_commands_and_other_slashes_are_sent(open_tab, chat):
    tab = open_tab(chat)
    box = tab.field("Message")
    box.fill("/sea")
    expect(tab.page.get_by_role("option")).to_have_count(1)
    assert tab.faults() == []
    box.press("Enter")
    tab.field("query").fill("lisb")
    tab.button("Run").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Lisbon.")
    assert tab.faults() == []
    tab.button("Close").click()

    tab.send("/replace Lisbon Porto, at last")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Done.")
    tab.button("Close").click()
    tab.send("/etc is a folder")
    tab.shows("Where to?", "Porto, at last.", "/etc is a folder")
