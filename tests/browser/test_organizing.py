"""Deleting messages, folders, the selection, and the Trash."""

import pytest
from playwright.sync_api import expect

from tests.browser.tab import texts_of


def titles(library, **filter):
    return sorted(overview.title for overview in library.overviews(**filter))


def said(tab, text):
    toast = tab.page.locator(".toast").filter(has_text=text)
    expect(toast).to_be_visible()
    return toast


def undo(tab, text):
    said(tab, text).get_by_role("button", name="Undo").click()


def in_folders(tab):
    return tab.page.locator(".folder a")


def test_deleting_a_branch_opens_its_neighbour_and_undo_returns_to_it(open_tab, chat, model):
    chat.fork(chat.messages()[0], "What now?")
    chat.append("assistant", "Porto.")
    chat.fork(chat.messages()[1], "Faro.")
    tab = open_tab(chat)
    tab.menu(0, "Delete branch")
    tab.shows("Where to?", "Lisbon.")
    expect(tab.arrows(0)).to_be_hidden()
    undo(tab, "all below it")
    tab.shows("What now?", "Faro.")
    expect(tab.arrows(0)).to_contain_text("2/2")
    assert model.requests == []


def test_a_chat_is_started_inside_a_folder(open_tab, server):
    folder = server.library.folders.create("Travel")
    tab = open_tab()
    tab.page.locator(".folder").hover()
    tab.button("Menu of the folder Travel").click()
    tab.pick("New chat here")
    tab.composer.fill("Where to?")
    tab.composer.press("Enter")
    expect(in_folders(tab)).to_have_count(1)
    assert len(titles(server.library, folder=folder.id)) == 1


def test_a_message_without_siblings_is_deleted_alone(open_tab, chat):
    tab = open_tab(chat, phone=True)
    tab.menu(0, "Delete message")
    tab.shows("Lisbon.")
    undo(tab, "Moved the message")
    tab.shows("Where to?", "Lisbon.")
    tab.menu(0, "Delete with all below it")
    tab.shows()
    assert texts_of(chat) == []


def test_conversations_and_folders_are_dragged_into_folders_and_out(open_tab, server, chat):
    library = server.library
    outer = library.folders.create("Travel")
    tab = open_tab()
    tab.button("New folder").click()
    tab.page.keyboard.type("Portugal\n")
    expect(tab.button("Portugal")).to_be_visible()  # Its row pushes the conversations down.
    tab.link("Trip").drag_to(tab.button("Portugal"))
    expect(in_folders(tab)).to_have_text(["Trip"])
    tab.button("Portugal").drag_to(tab.button("Travel"))
    expect(tab.page.locator(".folder .folder a")).to_have_text(["Trip"])
    assert [folder.parent_id for folder in library.folders.all()] == [outer.id, None]

    tab.button("Travel").drag_to(tab.button("Portugal"))
    tab.link("Trip").drag_to(tab.sidebar.get_by_role("heading", name="Folders"))
    expect(in_folders(tab)).to_have_count(0)
    undo(tab, "Moved “Trip” to the top level")
    expect(tab.page.locator(".folder .folder a")).to_have_text(["Trip"])
    assert tab.faults() == []


def test_a_move_on_a_phone_first_says_what_the_folders_limit_puts_at_risk(open_tab, server, chat):
    folder = server.library.folders.create("Short")
    server.library.folders.set_history_limit(folder, 2)
    for text in "abcd":
        chat.edit(chat.messages()[1], text)
    tab = open_tab(chat, phone=True)
    question = tab.page.get_by_role("dialog", name="This lowers the history limit")
    tab.button("Conversation menu").click()
    tab.pick("Move to")
    tab.field("Short").check()
    assert tab.faults() == []
    tab.button("Move").click()
    expect(question).to_contain_text("That puts 3 revisions at risk.")
    question.get_by_role("button", name="Cancel").click()
    assert chat.overview().folder_id is None
    tab.button("Move").click()
    tab.button("Lower the limit").click()
    said(tab, "Moved “Trip” to “Short”")
    assert chat.history_limit().value == 2


def test_many_conversations_are_pinned_archived_and_deleted_at_once(open_tab, server):
    library = server.library
    for title in "ABCD":
        library.create(title)
    tab = open_tab()

    def with_three(action):
        tab.button("Select conversations").click()
        tab.field("D").click()
        tab.field("B").click(modifiers=["Shift"])
        expect(tab.sidebar).to_contain_text("3 selected")
        tab.page.get_by_role("region", name="Selection").get_by_role("button", name=action).click()

    with_three("Pin")
    expect(tab.sidebar.get_by_role("heading", name="Pinned")).to_be_visible()
    assert titles(library, pinned=True) == ["B", "C", "D"]
    undo(tab, "Pinned 3 conversations")
    expect(tab.sidebar.get_by_role("heading", name="Pinned")).to_be_hidden()

    listed = tab.page.locator(".conversations a")
    for action, done in (("Delete", "Deleted"), ("Archive", "Archived")):
        expect(listed).to_have_text(["D", "C", "B", "A"])
        with_three(action)
        expect(listed).to_have_text(["A"])
        if action == "Delete":
            undo(tab, f"{done} 3 conversations")
    tab.button("Archive").click()
    expect(listed).to_have_text(["D", "C", "B", "A"])
    tab.button("Select conversations").click()
    tab.button("Select all").click()
    expect(tab.sidebar).to_contain_text("1 selected")
    assert tab.faults() == []


@pytest.mark.parametrize(("item", "left"), [("Delete folder", ["Trip"]), ("Delete with its content", [])])
def test_deleting_a_folder_moves_its_content_up_or_trashes_it(open_tab, server, chat, item, left):
    folder = server.library.folders.create("Travel")
    chat.move_to(folder)
    tab = open_tab()
    tab.button("Menu of the folder Travel").click()
    tab.pick(item)
    expect(tab.button("Travel")).to_be_hidden()
    assert titles(server.library) == left
    undo(tab, "Deleted “Travel”")
    tab.button("Travel").click()
    expect(in_folders(tab)).to_have_text(["Trip"])


def test_a_long_list_draws_only_what_is_near_the_screen(open_tab, server):
    with server.library.transaction():
        for number in range(400):
            server.library.create(f"Chat {number}")
    tab = open_tab()
    for newest in range(399, 0, -60):
        expect(tab.link(f"Chat {newest}")).to_be_attached()
        tab.page.locator(".conversations").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(tab.link("Chat 0")).to_be_visible()
    expect(tab.link("Chat 300")).not_to_be_attached()
    tab.page.locator(".conversations").evaluate("list => list.scrollTo(0, 0)")
    expect(tab.link("Chat 399")).to_be_in_viewport()


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_the_trash_lists_by_type_gives_back_and_purges_only_what_it_previewed(open_tab, server, chat, phone):
    library = server.library
    question, reply = chat.messages()
    chat.edit(reply, "Porto.")
    chat.history(reply).trash(chat.history(reply).revisions()[0])
    chat.delete(question)
    library.folders.delete(library.folders.create("Old plans"))
    library.delete(library.create("Packing"))
    tab = open_tab(path="/trash", phone=phone)
    entries = tab.page.locator(".trash-entry .clipped")
    expect(entries).to_have_count(4)
    assert tab.faults() == []

    tab.link("Messages 1").click()
    expect(entries).to_have_text(["Where to?"])
    tab.button("Take out “Where to?”").click()
    expect(entries).to_have_count(0)
    assert texts_of(chat) == ["Where to?", "Porto."]

    tab.button("Dismiss").click()
    tab.link("All 3").click()
    tab.button("Cleanup…").click()
    expect(tab.dialog.get_by_role("listitem")).to_have_text(["1 folder", "1 conversation", "1 revision"])
    assert tab.faults() == []
    library.delete(library.create("Too late"))
    tab.button("Purge").click()
    expect(entries).to_have_text(["Too late"])
    tab.button("Purge “Too late”").click()
    tab.button("Purge").click()
    expect(tab.page.get_by_text("Nothing in the Trash")).to_be_visible()


def test_taking_a_conversation_out_to_a_lower_limit_first_says_what_is_at_risk(open_tab, server, chat):
    library = server.library
    library.set_history_limit(1)
    folder = library.folders.create("No history")
    library.folders.set_history_limit(folder, 0)
    chat.move_to(folder)
    library.delete(chat)
    library.folders.delete(folder, content=True)
    tab = open_tab(path="/trash/conversation")
    tab.button("Take out “Trip”").click()
    expect(tab.dialog).to_contain_text("No revision is at risk yet.")
    assert titles(library) == []
    tab.button("Lower the limit").click()
    expect(tab.link("Trip")).to_be_visible()
