from playwright.sync_api import expect

from tests.browser.tab import texts_of

# True once the first highlighted range has this text, and is what is drawn at its place.
IN_VIEW = """(text) => {
    const [range] = CSS.highlights.get("found") ?? [];
    const box = range?.getClientRects()[0];
    const drawn = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return drawn?.contains(range.startContainer) && range.toString() === text;
}"""
LONG = "The tide came in and went out again. " * 300


def search(tab, text):
    tab.sidebar.get_by_role("button", name="Search").click()
    tab.field("Words to find").fill(text)
    return tab.dialog.get_by_role("listitem")


def test_a_hit_in_another_version_opens_it_with_the_match_in_view(open_tab, server, chat):
    answer = chat.messages()[-1]
    with server.library.transaction():
        for number in range(100):
            chat.append("user", f"{LONG}🙂 Crème <b>brûlée</b>. {LONG}" if number == 20 else f"Day {number}")
    chat.fork(answer, "Porto.")
    tab = open_tab(chat)

    hits = search(tab, "creme")
    expect(hits.locator("mark")).to_have_text(["Crème"])
    expect(hits).to_contain_text("<b>brûlée</b>")
    assert tab.faults() == []
    tab.page.keyboard.press("Enter")

    tab.page.wait_for_function(IN_VIEW, arg="Crème")
    assert texts_of(chat)[1] == "Lisbon."
    assert tab.page.url.endswith(f"/c/{chat.id}")
    expect(tab.page.get_by_text("Switched to version 1")).to_be_visible()
    tab.button("Undo").click()
    tab.shows("Where to?", "Porto.")


def test_a_hit_reads_as_prose_and_opens_with_its_question_in_view(open_tab, chat):
    chat.edit(chat.messages()[-1], "## Go\n\n**Lisbon** has 2**8 [trams](https://example.org).")
    tab = open_tab()
    hits = search(tab, "lisbon")
    expect(hits.locator(".hit-snippet")).to_have_text("Go Lisbon has 2**8 trams.")
    hits.get_by_role("link").click()
    tab.page.wait_for_function(IN_VIEW, arg="Lisbon")
    expect(tab.texts.first).to_be_in_viewport(ratio=1)


def test_a_hit_in_an_old_revision_opens_the_history_there(open_tab, chat):
    answer = chat.edit(chat.messages()[-1], f"{LONG}Sintra. {LONG}")
    chat.edit(answer, "Faro.")
    tab = open_tab()

    hits = search(tab, "sintra")
    tab.button("Search old revisions too").click()
    expect(hits).to_contain_text("Revision 2")
    assert tab.faults() == []
    hits.get_by_role("link").first.click()

    expect(tab.dialog).to_have_accessible_name("History")
    tab.page.wait_for_function(IN_VIEW, arg="Sintra")


def test_more_hits_load_on_scrolling_and_a_scope_narrows_them(open_tab, server, chat):
    other = server.library.create("Diary")
    with server.library.transaction():
        for number in range(40):
            other.append("user", f"Lisbon, day {number}")
    tab = open_tab(chat)

    hits = search(tab, "lisbon")
    hits.nth(29).scroll_into_view_if_needed()
    expect(hits).to_have_count(41)
    tab.dialog.get_by_text("This conversation").click()
    expect(hits).to_have_count(1)
    tab.button("Search old revisions too").click()
    expect(tab.field("Include history")).to_be_checked()
