"""Replace, the tint, the slider and the map."""

from playwright.sync_api import expect

from tests.browser.tab import texts_of


def conversation_menu(tab, item):
    tab.page.locator(".bar").get_by_role("button", name="Conversation menu").click()
    tab.pick(item)


def test_replace_is_previewed_match_by_match_and_undone(open_tab, chat):
    chat.append("user", "Why Lisbon? Is lisbon near Lisbon?")
    tab = open_tab(chat)
    tab.button("Find and replace").click()
    tab.field("Find").fill("Lisbon")
    tab.field("Replace with").fill("Porto")
    expect(tab.page.locator(".matches ins")).to_have_count(3)
    tab.field("Replace match 3").uncheck()
    assert tab.faults(".side-panel") == []
    tab.button("Replace 2").click()
    tab.shows("Where to?", "Porto.", "Why Porto? Is lisbon near Lisbon?")
    tab.button("Undo the last Replace").click()
    tab.shows("Where to?", "Lisbon.", "Why Lisbon? Is lisbon near Lisbon?")


def test_a_tinted_word_opens_the_revision_that_brought_it_in(open_tab, chat):
    reply = chat.edit(chat.append("assistant", "Go in May.", source="GENERATE"), "Go by train in May.")
    second = chat.history(chat.edit(reply, "Go by train in May or June.")).revisions()[1]
    tab = open_tab(chat)
    conversation_menu(tab, "Show who wrote what")
    expect(tab.messages.last.locator("[data-by=person]")).to_have_text(["by train", "or June"])
    assert tab.faults("main") == []
    tab.link("by train").click()
    expect(tab.dialog.locator("ins")).to_contain_text("by train")
    assert tab.page.url.endswith(f"revision={second.id}")


def test_a_tint_that_fails_leaves_the_text_and_says_so_once(open_tab, chat):
    tab = open_tab(chat)
    tab.expects_failed_requests("ERR_FAILED")
    tab.page.route("**/authorship", lambda route: route.abort())
    conversation_menu(tab, "Show who wrote what")
    expect(tab.alert).to_have_count(1)
    tab.shows("Where to?", "Lisbon.")
    tab.page.unroute("**/authorship")
    tab.button("Try again").click()
    expect(tab.messages.locator("[data-by=person]").last).to_contain_text("Lisbon")
    expect(tab.alert).to_have_count(0)


def test_the_slider_shows_names_and_takes_an_earlier_moment(open_tab, chat):
    chat.edit(chat.messages()[1], "Porto.")
    tab = open_tab(chat, phone=True)
    conversation_menu(tab, "Go back in time")
    texts = tab.page.locator(".past-message .prose")
    expect(texts).to_have_text(["Where to?", "Porto."])
    expect(tab.page.locator(".past-when")).to_contain_text("After an edit")
    tab.page.get_by_role("slider").press("ArrowLeft")
    expect(texts).to_have_text(["Where to?", "Lisbon."])
    tab.button("Name this moment").click()
    tab.field("Name").fill("Draft 1")
    tab.button("Save").click()
    expect(tab.button("Draft 1")).to_have_attribute("aria-pressed", "true")
    tab.page.get_by_text("Changed since").click()
    expect(tab.page.locator("ins")).to_have_text("Porto")
    assert tab.faults() == []
    tab.button("Moment menu").click()
    tab.pick("Take as a new conversation")
    tab.button("Take").click()
    tab.shows("Where to?", "Lisbon.")
    assert texts_of(chat) == ["Where to?", "Porto."]


def test_one_change_or_all_since_a_moment_are_taken_back_in_place(open_tab, chat):
    at = chat.changes(last=1)[0].created.isoformat().replace("+00:00", "Z")
    question, reply = chat.messages()
    chat.edit(question, "Where next?")
    chat.edit(reply, "Porto.")
    chat.append("user", "When?")
    tab = open_tab(path=f"/c/{chat.id}/past?at={at}")
    tab.page.get_by_text("Changed since").click()
    tab.button("Take back", 1).click()
    expect(tab.messages).to_have_count(2)
    assert texts_of(chat) == ["Where next?", "Lisbon.", "When?"]
    tab.button("Restore").click()
    tab.shows("Where to?", "Lisbon.")
    tab.button("Undo").last.click()
    tab.shows("Where next?", "Lisbon.", "When?")


def test_the_map_switches_names_and_compares_and_draws_only_what_is_in_view(open_tab, chat):
    reply = chat.messages()[1]
    with chat.library.transaction():
        for number in range(2, 200):
            chat.fork(reply, f"Town {number}.")
    tab = open_tab(chat)
    tab.button("Map of versions").click()
    tab.page.locator(".map a", has_text="Town 198.").click()
    tab.shows("Where to?", "Town 198.")
    assert tab.page.locator(".map li").count() < 50
    tab.button("Menu of Version 199").click()
    tab.pick("Name this version")
    tab.field("Name").fill("Last")
    tab.button("Save").click()
    tab.button("Menu of Last").click()
    assert tab.faults(".side-panel") == []
    tab.pick("Compare")
    expect(tab.dialog.locator("del, ins")).to_have_text(["198", "199"])
    assert tab.faults("dialog") == []
