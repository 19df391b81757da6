import pytest
from playwright.sync_api import expect

from tests.browser.tab import texts_of
from tests.fixtures.models import eventually

SCROLL = "(scroller, share) => { scroller.scrollTop = share * scroller.scrollHeight }"


def long_chat(library, length):
    chat = library.create("Long")
    with library.transaction():
        for index in range(length):
            chat.append(("user", "assistant")[index % 2], f"Message {index}.")
    return chat


def test_a_long_chat_is_drawn_a_stretch_at_a_time(open_tab, server):
    tab = open_tab(long_chat(server.library, 200))
    scroller = tab.page.get_by_role("region", name="Messages")
    expect(tab.texts.last).to_have_text("Message 199.")
    expect(tab.texts.last).to_be_in_viewport()
    assert tab.messages.count() <= 30
    tab.edit(-1, "Unsaved.")

    while (first := tab.texts.first.inner_text()) != "Message 0.":
        scroller.evaluate(SCROLL, 0)
        expect(tab.texts.first).not_to_have_text(first)
        expect(tab.page.get_by_text(first, exact=True)).to_be_in_viewport()
        assert tab.messages.count() <= 90
    expect(tab.editor).to_have_count(0)

    tab.button("Go to the end").click()
    expect(tab.editor).to_have_value("Unsaved.")
    expect(tab.editor).to_be_in_viewport()


@pytest.mark.parametrize("index", [0, 40])
def test_the_arrows_keep_their_place_and_the_focus(open_tab, server, index):
    chat = long_chat(server.library, 100)
    chat.fork(chat.messages()[index], "Another way.\n\nIn two paragraphs.")
    tab = open_tab(chat)
    arrows = tab.page.locator(".arrows")
    place = arrows.bounding_box()
    for name, position in (("Previous version", "1/2"), ("Next version", "2/2")):
        tab.button(name).press("Enter")
        expect(arrows).to_have_text(position)
        expect(tab.button(name)).to_be_focused()
        assert arrows.bounding_box() == pytest.approx(place, abs=1)


def test_an_address_opens_a_message_far_up_in_another_version(open_tab, server):
    chat = long_chat(server.library, 150)
    wanted = chat.messages()[50]
    chat.fork(chat.messages()[3], "Another way.")
    tab = open_tab(path=f"/c/{chat.id}?message={wanted.id}")
    expect(tab.page.get_by_text("Message 50.", exact=True)).to_be_in_viewport()
    assert chat.active_version == 1


def test_a_tab_follows_changes_and_catches_up_after_being_hidden(open_tab, chat):
    def set_hidden(hidden):
        tab.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    tab = open_tab(chat)
    tab.shows("Where to?", "Lisbon.")
    chat.append("user", "When?")
    tab.shows("Where to?", "Lisbon.", "When?")

    with tab.page.expect_event("requestfailed", lambda request: request.url.endswith("/api/events")):
        set_hidden(True)
    chat.append("assistant", "May.")
    chat.rename("Spring")
    set_hidden(False)
    tab.shows("Where to?", "Lisbon.", "When?", "May.")
    expect(tab.link("Spring")).to_be_visible()


def test_a_chat_that_fails_to_load_shows_an_error_and_takes_no_writing(open_tab, chat):
    tab = open_tab()
    tab.expects_failed_requests("ERR_FAILED")
    tab.page.route("**/view?*", lambda route: route.abort())
    tab.link("Trip").click()
    expect(tab.alert).to_contain_text("cannot be reached")
    expect(tab.composer).to_have_count(0)
    tab.page.unroute("**/view?*")
    held = []
    tab.page.route("**/view?*", lambda route: held.append(route), times=1)  # noqa: PLW0108
    tab.button("Try again").click()
    expect(tab.page.locator(".waiting-line")).to_be_visible()
    eventually(lambda: tab.page.wait_for_timeout(20) or held)
    held[0].continue_()
    expect(tab.page.locator(".waiting-line")).to_be_hidden()
    tab.shows(*texts_of(chat))


def test_a_conversation_is_renamed_deleted_and_brought_back(open_tab, server, chat):
    tab = open_tab(chat)
    tab.button("Conversation menu").click()
    tab.pick("Rename")
    expect(tab.field("Title")).to_be_focused()
    tab.page.keyboard.type("Journey\n")
    tab.button("Menu of Journey").click()
    tab.pick("Delete")
    expect(tab.link("Journey")).to_be_hidden()
    assert server.library.conversations() == []
    tab.button("Undo").click()
    tab.shows("Where to?", "Lisbon.")


def test_the_list_of_conversations_grows_as_it_is_scrolled(open_tab, server):
    with server.library.transaction():
        for number in range(100):
            server.library.create(f"Chat {number}")
    tab = open_tab()
    expect(tab.sidebar.get_by_role("listitem")).to_have_count(60)
    tab.page.locator(".conversations").evaluate(SCROLL, 1)
    expect(tab.sidebar.get_by_role("listitem")).to_have_count(100)


def test_markdown_is_drawn_and_code_can_be_copied(open_tab, chat):
    chat.append("assistant", "| a |\n|---|\n| 1 |\n\n$$x^2$$\n\n```python\nprint('<b>')\n```")
    tab = open_tab(chat)
    expect(tab.page.get_by_role("cell")).to_have_text("1")
    expect(tab.page.locator("math msup")).to_be_visible()
    tab.button("Copy code").click()
    expect(tab.page.get_by_text("Copied")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == "print('<b>')"
