import json

from playwright.sync_api import expect

from tests.fixtures.provider import Pause


def chatgpt_export():
    def node(id, parent, children, role, text):
        message = {
            "id": id,
            "author": {"role": role},
            "create_time": 1_700_000_000,
            "content": {"content_type": "text", "parts": [text]},
            "metadata": {"model_slug": "gpt-4o"} if role == "assistant" else {},
        }
        return {"id": id, "parent": parent, "children": children, "message": message}

    nodes = [
        {"id": "root", "parent": None, "children": ["q"], "message": None},
        node("q", "root", ["a", "b"], "user", "Name a colour."),
        node("a", "q", [], "assistant", "Deep red."),
        node("b", "q", [], "assistant", "Pale blue."),
    ]
    mapping = {one["id"]: one for one in nodes}
    return json.dumps([{"id": "colours", "title": "Colours", "current_node": "b", "mapping": mapping}])


def edit_compare_and_restore(tab, message, old, new, removed, added):
    tab.edit(message, new, then="Save")
    expect(tab.texts.nth(message)).to_have_text(new)
    tab.menu(message, "History (2)")
    expect(tab.dialog.locator("del")).to_have_text([removed])
    expect(tab.dialog.locator("ins")).to_have_text([added])
    tab.button("Revision 1").click()
    tab.button("Restore").click()
    expect(tab.button("Revision 3")).to_have_attribute("aria-current", "true")
    tab.button("Close").click()
    expect(tab.texts.nth(message)).to_have_text(old)


def test_a_new_user_chats_branches_edits_compares_and_restores(open_tab, server, provider):
    tab = open_tab(path=server.link(), signed_in=False)
    tab.link("Add a provider").click()
    tab.field("Address").fill(provider.url)
    tab.button("Connect").click()
    tab.field("mock").check()
    tab.button("Done").click()
    tab.link("Start a chat").click()

    provider.reply("Lisbon, ", gate := Pause(), "in May.")
    tab.composer.fill("Where to?")
    tab.composer.press("Enter")
    expect(tab.texts).to_have_text(["Where to?", "Lisbon,"])
    gate.release()
    tab.shows("Where to?", "Lisbon, in May.")
    expect(tab.messages.nth(1)).to_contain_text("mock")
    expect(tab.sidebar.get_by_role("link", name="Where to?")).to_be_visible()

    for question, answer in (("Where in winter?", "Madeira."), ("Where by train?", "Vienna.")):
        provider.reply(answer)
        tab.edit(0, question, then="Save as branch")
        tab.shows(question, answer)
        assert provider.requests[-1].messages == [("user", question)]

    expect(tab.arrows(0)).to_have_text("3/3")
    tab.button("Previous version").click()
    tab.shows("Where in winter?", "Madeira.")
    tab.page.reload()
    expect(tab.arrows(0)).to_have_text("2/3")
    tab.button("Previous version").click()
    tab.shows("Where to?", "Lisbon, in May.")

    edit_compare_and_restore(tab, 1, "Lisbon, in May.", "Lisbon, in June.", "May", "June")
    assert len(provider.requests) == 3


def test_the_same_works_on_a_dropped_chatgpt_export(open_tab):
    tab = open_tab()
    tab.drop("conversations.json", chatgpt_export())
    expect(tab.dialog).to_contain_text("Imported 1 conversation.")
    tab.link("Open “Colours”").click()
    tab.shows("Name a colour.", "Pale blue.")
    expect(tab.messages.nth(1)).to_contain_text("gpt-4o")

    tab.button("Previous version").click()
    tab.shows("Name a colour.", "Deep red.")
    edit_compare_and_restore(tab, 1, "Deep red.", "Deep green.", "red", "green")
    tab.menu(1, "History (3)")
    expect(tab.dialog).to_contain_text("imported from ChatGPT")


def test_a_file_that_is_no_export_is_refused_with_its_reason(open_tab, server):
    tab = open_tab()
    tab.expects_failed_requests("422")
    tab.drop("numbers.json", "[1, 2, 3]")
    expect(tab.alert).to_contain_text("numbers.json")
    assert server.library.conversations() == []
