"""Writing a book in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tab import texts_of
from tests.browser.test_search import IN_VIEW
from tests.fixtures.models import eventually

# Where a word of the manuscript is drawn.
POINT = """word => {
    const walker = document.createTreeWalker(document.querySelector(".manuscript"), NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(word));
    const range = new Range();
    range.setStart(walker.currentNode, walker.currentNode.data.indexOf(word));
    range.setEnd(range.startContainer, range.startOffset + 1);
    const box = range.getBoundingClientRect();
    return [box.left + 1, box.top + box.height / 2];
}"""


class Writer:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.parts = tab.page.locator(".part")
        self.editor = tab.field("Text of the part")

    def click_before(self, word):
        expect(self.page.locator(".part-text", has_text=word)).to_be_visible()
        self.page.mouse.click(*self.page.evaluate(POINT, word))
        expect(self.editor).to_be_focused()

    def select(self, words):
        start = self.editor.input_value().index(words)
        self.editor.evaluate("(area, range) => area.setSelectionRange(...range)", [start, start + len(words)])

    def leave(self):
        self.editor.press("Escape")
        expect(self.editor).to_be_hidden()

    def menu(self, part, item):
        self.parts.nth(part).get_by_role("button", name="Part menu").click()
        self.tab.pick(item)

    def shows(self, *texts):
        expect(self.page.locator(".part-text")).to_have_text(list(texts))


@pytest.fixture
def book(server):
    book = server.library.create("Tides", "book")
    book.append("user", "Begin at sea.")
    book.append("assistant", "# Ebb\r\n\r\n🌊 The *grey* sea rose.\r\n\r\nInes ran.", source="GENERATE")
    book.append("assistant", "The gulls cried.")
    return book


def test_a_story_is_written_reworked_and_summed_up(open_tab, server, model):
    tab = open_tab()
    writer = Writer(tab)
    tab.button("New book").click()
    tab.field("Title").fill("Tides")
    tab.field("Style").fill("Past tense.")
    tab.button("Create").click()
    tab.button("Write a part by hand").click()
    writer.editor.press_sequentially("# Ebb\n\nInes left.")
    writer.leave()
    (book,) = server.library.conversations()

    tab.button("Notes and summaries").click()
    tab.button("New note").click()
    tab.field("Title").fill("Ines")
    tab.field("What the model should know").fill("A pilot.")
    assert tab.faults() == []
    tab.button("Save").click()
    model.reply("A storm came. She ran.")
    tab.send("Bring a storm.")
    writer.shows("Ebb Ines left.", "A storm came. She ran.")
    assert re.search("Past tense.*Ines: A pilot", model.requests[0].messages[0][1], re.DOTALL)
    expect(tab.page.get_by_text("Bring a storm.")).to_be_hidden()

    model.reply("Fog came. She waited.")
    tab.button("Retry").click()
    writer.shows("Ebb Ines left.", "Fog came. She waited.")
    writer.menu(1, "Use another try")
    tab.button("Use this text here").click()
    writer.shows("Ebb Ines left.", "A storm came. She ran.")

    model.reply("Ines leaves in a storm.")
    tab.button("Sum up the next stretch").click()
    expect(tab.button("Summary")).to_be_visible()

    model.reply("He rowed off quickly.")
    writer.click_before("She ran")
    writer.select("She ran.")
    tab.button("Redraft").last.click()
    tab.field("What should change?").fill("By boat.")
    tab.field("What should change?").press("Enter")
    expect(tab.dialog.locator("ins")).to_have_text("He rowed off quickly")
    assert tab.faults() == []
    tab.page.reload()
    tab.button("A redraft is waiting").click()
    tab.dialog.get_by_text("Edit", exact=True).click()
    tab.field("New text").fill("She rowed off.")
    tab.button("Apply").click()
    writer.shows("Ebb Ines left.", "A storm came. She rowed off.")
    sources = [revision.source for revision in book.history(book.messages()[-1]).revisions()]
    assert sources == ["GENERATE", "DUPLICATE", "REDRAFT", "HUMAN"]
    tab.button("Outdated summary").click()
    tab.button("It is still valid").click()
    expect(tab.button("Summary")).to_be_visible()

    writer.click_before("She rowed")
    tab.button("Split here").click()
    writer.shows("Ebb Ines left.", "A storm came.", "She rowed off.")
    writer.menu(2, "New part below")
    writer.editor.fill("# Flow")
    writer.leave()
    writer.menu(3, "Move…")
    tab.button("Move").click()
    writer.shows("Ebb Ines left.", "A storm came.", "Flow", "She rowed off.")
    writer.menu(3, "Merge into previous")
    tab.button("Merge").click()
    writer.shows("Ebb Ines left.", "A storm came.", "Flow She rowed off.")

    tab.button("Contents").click()
    expect(tab.page.locator(".contents > li")).to_have_text(["Ebb6", "Flow4"])
    assert tab.faults() == []
    tab.page.locator(".toast", has_text="Merged").get_by_role("button", name="Undo").click()
    writer.shows("Ebb Ines left.", "A storm came.", "Flow", "She rowed off.")
    assert server.library.verify() == []


def test_typing_begins_where_one_clicks_moves_nothing_and_makes_one_revision(open_tab, book):
    writer = Writer(open_tab(book))
    writer.shows("Ebb 🌊 The grey sea rose. Ines ran.", "The gulls cried.")
    below = writer.parts.last.bounding_box()
    writer.click_before("sea rose")
    assert writer.parts.last.bounding_box() == below
    for word in ("cold ", "wild "):
        writer.editor.press_sequentially(word)
        eventually(lambda word=word: writer.page.wait_for_timeout(20) or word in texts_of(book)[1])
    writer.tab.button("Split here").click()
    expect(writer.parts).to_have_count(3)
    assert texts_of(book)[1:3] == ["# Ebb\r\n\r\n🌊 The *grey* cold wild ", "sea rose.\r\n\r\nInes ran."]
    assert [one.source for one in book.history(book.messages()[1]).revisions()] == [
        "GENERATE",
        "HUMAN",
        "SPLIT",
    ]


def test_typing_outlasts_a_lost_connection_and_a_reload(open_tab, book):
    writer = Writer(open_tab(book))
    writer.tab.expects_failed_requests("ERR_FAILED")
    writer.click_before("gulls")
    writer.page.route("**/api/messages/*", lambda route: route.abort())
    writer.editor.press_sequentially("white ")
    expect(writer.tab.alert).to_contain_text("Not saved yet")
    # A page that is left tries a last save, which can slip past the route.
    writer.page.evaluate("addEventListener('visibilitychange', (event) => event.stopPropagation(), true)")
    writer.page.reload()
    expect(writer.editor).to_have_value("The white gulls cried.")
    writer.page.unroute("**/api/messages/*")
    expect(writer.editor).to_be_hidden()
    assert texts_of(book)[2] == "The white gulls cried."


def test_a_change_elsewhere_leaves_both_texts(open_tab, book):
    writer = Writer(open_tab(book))
    writer.tab.expects_failed_requests("412")
    writer.click_before("gulls")
    part = book.messages()[2]
    writer.page.route(
        "**/api/messages/*", lambda route: book.edit(part, "Theirs.") and route.continue_(), times=1
    )
    writer.editor.fill("Mine.")
    expect(writer.page.locator(".editor-theirs")).to_contain_text("Theirs.")
    writer.tab.button("Save mine on top").click()
    expect(writer.page.locator(".part-text").last).to_have_text("Mine.")
    history = book.history(part)
    assert [history.text(one) for one in history.revisions()] == ["The gulls cried.", "Theirs.", "Mine."]


def test_a_search_hit_unfolds_its_instruction_on_a_phone(open_tab, book):
    tab = open_tab(path=f"/c/{book.id}?message={book.messages()[0].id}&mark=sea", phone=True)
    expect(tab.page.get_by_text("Begin at sea.")).to_be_visible()
    assert tab.faults() == []


def test_a_chat_takes_an_inserted_message_and_refuses_a_split_at_the_start(open_tab, chat):
    tab = open_tab(chat)
    tab.expects_failed_requests("4[02][02]")
    tab.menu(0, "Insert a message")
    tab.field("Text").fill("Porto?")
    tab.button("Insert").click()
    tab.shows("Where to?", "Porto?", "Lisbon.")
    tab.menu(1, "Split")
    tab.field("Text").press("Control+Home")
    tab.button("Split at the cursor").click()
    expect(tab.alert).to_contain_text("text on both sides")


def test_a_save_whose_answer_is_lost_is_no_conflict(open_tab, book):
    writer = Writer(open_tab(book))
    writer.tab.expects_failed_requests("ERR_FAILED|412")
    writer.click_before("gulls")
    writer.page.route("**/api/messages/*", lambda route: route.fetch() and route.abort(), times=1)
    writer.editor.fill("One.")
    expect(writer.tab.alert).to_contain_text("Not saved yet")
    writer.editor.fill("One. Two.")
    writer.leave()
    assert (texts_of(book)[2], book.messages()[2].revision_count) == ("One. Two.", 2)


def test_the_arrow_keys_go_on_into_the_next_part(open_tab, book):
    writer = Writer(open_tab(book))
    writer.click_before("Ines")
    writer.page.keyboard.press("Control+End")
    writer.page.keyboard.press("ArrowDown")
    expect(writer.editor).to_have_count(1)
    expect(writer.editor).to_have_value("The gulls cried.")
    writer.page.keyboard.type("Far off. ")
    writer.leave()
    assert texts_of(book)[2] == "Far off. The gulls cried."


def test_typing_in_a_part_that_is_deleted_elsewhere_is_kept(open_tab, book):
    writer = Writer(open_tab(book))
    writer.tab.expects_failed_requests("404")
    writer.click_before("gulls")
    part = book.messages()[2]
    writer.page.route("**/api/messages/*", lambda route: book.delete(part) or route.continue_(), times=1)
    writer.editor.fill("Mine.")
    expect(writer.tab.composer).to_have_value("Mine.")


def test_the_contents_list_leads_to_a_chapter_and_moves_it(open_tab, server):
    book = server.library.create("Long", "book")
    with server.library.transaction():
        for number in range(120):
            book.append("assistant", "More." if number % 10 else f"# Chapter {number // 10}")
    tab = open_tab(book)
    tab.button("Contents").click()
    tab.page.locator(".contents").get_by_text("Chapter 2").click()
    expect(tab.page.get_by_role("heading", name="Chapter 2")).to_be_in_viewport()
    expect(tab.page.locator(".contents [aria-current=true]")).to_contain_text("Chapter 2")
    tab.button("Move “Chapter 2”").click()
    tab.pick("down")
    expect(tab.page.locator(".contents > li").nth(3)).to_contain_text("Chapter 2")
    assert texts_of(book)[20:41:10] == ["# Chapter 3", "# Chapter 2", "# Chapter 4"]


@pytest.mark.parametrize("item", ["New part above", "New part below", None])
def test_a_new_part_whose_first_answer_is_lost_is_made_once(open_tab, book, item):
    writer = Writer(open_tab(book))
    writer.tab.expects_failed_requests("ERR_FAILED")
    if item:
        writer.menu(1, item)
    else:
        writer.tab.button("Write a part by hand").click()
    creating = re.compile("/(insert|messages)$")
    writer.page.route(creating, lambda route: route.fetch() and route.abort(), times=1)
    writer.editor.fill("The gulls cried.")
    expect(writer.tab.alert).to_contain_text("Not saved yet")
    writer.editor.fill("New.")
    writer.leave()
    assert texts_of(book)[2:] == ["New.", "The gulls cried."][:: 1 if item == "New part above" else -1]


def test_a_book_opens_where_it_was_left_and_at_a_search_hit(open_tab, server):
    book = server.library.create("Long", "book")
    with server.library.transaction():
        parts = [book.append("assistant", f"Tide {number} rose.") for number in range(120)]
    page = open_tab(path=f"/c/{book.id}?message={parts[40].id}&mark=rose").page
    page.wait_for_function("() => CSS.highlights.has('found')")
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["rose"]
    page.reload()
    expect(page.get_by_text("Tide 40 rose.")).to_be_in_viewport()


def test_a_note_or_summary_changed_elsewhere_is_shown_before_it_is_replaced(open_tab, book):
    part = book.messages()[2]
    note = book.notes.add("Ines", "A pilot.")
    book.summaries.write(part, "She runs.")
    tab = open_tab(book)
    tab.expects_failed_requests("409")
    tab.button("Notes and summaries").click()
    for card, field, write, read in (
        (
            "A pilot.",
            "What the model should know",
            lambda: book.notes.edit(note, text="Theirs."),
            lambda: book.notes.get(note),
        ),
        (
            "She runs.",
            "What has happened",
            lambda: book.summaries.write(part, "Theirs."),
            lambda: book.summaries.get(part),
        ),
    ):
        tab.page.locator(".background-card", has_text=card).click()
        tab.field(field).fill("Mine.")
        tab.page.route(
            re.compile("/(notes/.+|summary)$"),
            lambda route, *_, write=write: write() and route.continue_(),
            times=1,
        )
        tab.button("Save").click()
        expect(tab.dialog.locator(".editor-theirs")).to_contain_text("Theirs.")
        assert read().text == "Theirs."
        tab.button("Save").click()
        expect(tab.dialog).to_be_hidden()
        assert read().text == "Mine."


def test_a_manuscript_is_brought_in_reworked_and_looked_back_on_with_a_phone(open_tab, server, model):
    filler = "The tide came in and went out again.\n\n" * 30
    chapters = [f"# Ebb\n\n{filler}", f"# Flood\n\nINES slept.\n\n{filler}Ines woke.", f"# Neap\n\n{filler}"]
    writer = Writer(tab := open_tab(phone=True))
    tab.drop("Tides.md", "\n\n".join(chapters))
    tab.link("Open “Tides”").click()
    expect(tab.page.get_by_role("heading", name="Ebb")).to_be_in_viewport()
    expect(tab.composer).to_be_hidden()

    tab.button("Panels").click()
    tab.pick("Find and replace")
    tab.field("Find").fill("Ines")
    tab.page.locator(".matches a", has_text="Flood").click()
    tab.page.wait_for_function(IN_VIEW, arg="Ines")
    tab.button("Find and replace").click()
    expect(tab.field("Find")).to_have_value("Ines")
    tab.button("Close").click()

    writer.click_before("Ines woke")
    writer.editor.press_sequentially("So ")
    tab.button("Done").click()
    expect(writer.editor).to_be_hidden()

    (book,) = server.library.conversations()
    model.reply(book.messages()[1].text)
    writer.menu(1, "Redraft")
    tab.field("What should change?").press("Enter")
    expect(tab.dialog).to_contain_text("Nothing differs")
    expect(tab.button("Apply")).to_be_disabled()
    tab.button("Discard").click()

    writer.menu(1, "History")
    expect(tab.dialog.locator("ins")).to_be_in_viewport()
    expect(tab.dialog.locator(".dialog-head")).to_contain_text("Flood")
    assert tab.dialog.locator(".dialog-body").evaluate("body => body.scrollHeight <= body.clientHeight")
    tab.button("Close").click()

    tab.page.get_by_role("heading", name="Neap").evaluate("heading => heading.scrollIntoView()")
    tab.button("Conversation menu").click()
    tab.pick("Go back in time")
    expect(tab.page.locator(".past-text").get_by_role("heading", name="Neap")).to_be_in_viewport()
