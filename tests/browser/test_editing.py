from playwright.sync_api import expect

from tests.browser.tab import texts_of


def test_both_roles_can_be_written_by_hand_with_no_provider(open_tab, server):
    tab = open_tab()
    expect(tab.link("Add a provider")).to_be_visible()
    tab.send("Who is there?")
    tab.shows("Who is there?")
    tab.button("Write as user").click()
    tab.pick("Write as assistant")
    tab.send("Nobody.")
    tab.shows("Who is there?", "Nobody.")
    (chat,) = server.library.conversations()
    assert [message.role for message in chat.messages()] == ["user", "assistant"]
    tab.link("Add a model").click()
    expect(tab.button("Add a provider")).to_be_visible()


def test_an_edit_in_place_keeps_what_follows_and_asks_for_nothing(open_tab, chat, model):
    chat.append("user", "When?")
    chat.fork(chat.append("assistant", "May."), "June.")
    tab = open_tab(chat)
    tab.edit(1, "Porto.")
    expect(tab.messages.nth(1)).to_contain_text("all 2 versions")
    expect(tab.button("Message menu", 1)).to_be_hidden()
    tab.editor.press("Control+Enter")
    tab.shows("Where to?", "Porto.", "When?", "June.")
    assert model.requests == []


def test_a_conflict_between_two_tabs_shows_both_texts_and_loses_neither(open_tab, chat):
    first, second = open_tab(chat), open_tab(chat)
    second.shows("Where to?", "Lisbon.")  # A tab that loaded later would take up the other's draft.
    first.button("Edit", 1).click()
    second.edit(1, "Faro.")
    first.editor.fill("Porto.")
    first.button("Save").click()

    expect(second.alert).to_contain_text("changed elsewhere")
    expect(second.page.locator(".editor-theirs")).to_contain_text("Porto.")
    second.page.reload()
    expect(second.editor).to_have_value("Faro.")
    second.button("Save mine on top").click()

    first.shows("Where to?", "Faro.")
    history = chat.history(chat.messages()[1])
    assert [history.text(one) for one in history.revisions()] == ["Lisbon.", "Porto.", "Faro."]


def test_a_save_on_a_change_that_the_tab_never_heard_of_is_a_conflict(open_tab, chat):
    tab = open_tab(chat)
    tab.expects_failed_requests("412|ERR_FAILED")
    tab.page.route("**/api/events", lambda route: route.abort())
    tab.page.reload()
    tab.edit(1, "Faro.")
    chat.edit(chat.messages()[1], "Porto.")
    tab.button("Save").click()
    expect(tab.alert).to_contain_text("changed elsewhere")
    tab.button("Save as branch").click()
    tab.shows("Where to?", "Faro.")
    assert texts_of(chat, 1) == ["Where to?", "Porto."]


def test_drafts_come_back_after_switching_chats_and_reloading(open_tab, server, chat):
    server.library.create("Other").append("user", "Hello.")
    tab = open_tab(chat)
    tab.composer.fill("And then")
    tab.edit(1, "Lisbon, or")
    tab.link("Other").click()
    tab.shows("Hello.")
    expect(tab.composer).to_have_value("")
    tab.link("Trip").click()
    expect(tab.editor).to_have_value("Lisbon, or")
    tab.page.reload()
    expect(tab.composer).to_have_value("And then")
    expect(tab.messages.nth(1).get_by_role("textbox")).to_have_value("Lisbon, or")


def test_a_discarded_edit_can_be_taken_back(open_tab, chat):
    tab = open_tab(chat)
    tab.edit(1, "Long work.")
    tab.editor.press("Escape")
    tab.shows("Where to?", "Lisbon.")
    tab.button("Undo").click()
    expect(tab.editor).to_have_value("Long work.")


def test_drafts_outlast_a_lost_connection(open_tab, chat):
    tab = open_tab(chat)
    tab.expects_failed_requests("ERR_")
    tab.edit(1, "Porto.")
    tab.page.context.set_offline(True)
    tab.button("Save").click()
    expect(tab.alert).to_contain_text("cannot be reached")
    tab.send("When?")
    expect(tab.page.locator(".toast")).to_contain_text("cannot be reached")

    tab.page.context.set_offline(False)
    tab.button("Save").click()
    tab.button("Send").click()
    tab.shows("Where to?", "Porto.", "When?")


def test_a_blank_edit_is_refused_and_stays_open(open_tab, chat):
    tab = open_tab(chat)
    tab.expects_failed_requests("422")
    tab.edit(1, "  ")
    tab.button("Save").click()
    expect(tab.alert).to_be_visible()
    expect(tab.editor).to_be_visible()
    assert texts_of(chat) == ["Where to?", "Lisbon."]


def test_a_sentence_without_spaces_is_counted_in_words_and_characters(open_tab, chat):
    chat.append("user", "我们去北京")
    expect(open_tab(chat).messages.nth(2)).to_contain_text("5 words · 5 characters")


def test_the_history_window_has_an_address_and_a_restore_can_be_undone(open_tab, chat):
    reply = chat.messages()[1]
    for text in ("Porto.", "Faro."):
        chat.edit(reply.id, text)
    first = chat.history(reply).revisions()[0]
    tab = open_tab(path=f"/c/{chat.id}/history/{reply.id}?revision={first.id}")
    tab.field("Against current").check()
    expect(tab.dialog.locator("del")).to_have_text(["Lisbon"])
    expect(tab.dialog.locator("ins")).to_have_text(["Faro"])
    tab.button("Restore").click()
    tab.shows("Where to?", "Lisbon.")
    tab.button("Undo").click()
    tab.shows("Where to?", "Faro.")
    tab.page.keyboard.press("Escape")
    expect(tab.page).to_have_url(f"/c/{chat.id}")
