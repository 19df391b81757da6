from playwright.sync_api import expect


def choose(tab, button, *paths):
    with tab.page.expect_file_chooser() as chooser:
        tab.button(button).first.click()
    chooser.value.set_files(paths)


def open_menu(tab, item):
    tab.page.get_by_role("main").get_by_role("button", name="Conversation menu").click()
    tab.pick(item)


def test_a_backup_is_downloaded_and_restored_after_saying_what_it_prunes(server, open_tab, chat, tmp_path):
    for text in ("Porto.", "Faro."):
        chat.edit(chat.messages()[1], text)
    tab = open_tab(chat)
    open_menu(tab, "Back up or restore")
    with tab.page.expect_download() as download:
        tab.button("Download backup").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    chat.append("user", "Later.")
    server.library.set_history_limit(1)
    open_menu(tab, "Back up or restore")
    choose(tab, "Restore a backup…", file)
    expect(tab.dialog).to_contain_text("2 revisions are over your history limit")
    assert tab.faults("dialog") == []
    tab.expects_failed_requests("404")  # The open conversation goes to the Trash.
    tab.button("Restore").click()
    expect(tab.texts).to_have_text(["Where to?", "Faro."])

    open_menu(tab, "Duplicate")
    tab.button("Duplicate").click()
    expect(tab.page.get_by_role("main")).to_contain_text("Trip (copy)")

    choose(tab, "Import", chat.library.undelete(chat).backup(file))
    expect(tab.dialog).to_contain_text("would lose 2 revisions")
    tab.button("Import anyway").click()
    expect(tab.dialog).to_contain_text("Imported 1 conversation.")


def test_several_parts_and_a_dropped_folder_each_make_one_book(server, open_tab, chat, tmp_path):
    (folder := tmp_path / "Saga" / "parts").mkdir(parents=True)
    for number in (10, 2):
        (folder / f"{number}.md").write_text(f"Part {number}.")
    tab = open_tab(chat)
    choose(tab, "Import", *folder.iterdir())
    expect(tab.dialog).to_contain_text("Imported 1 book.")
    tab.button("Done").click()
    (folder / "11.md").write_text("Part 11.")
    session = tab.page.context.new_cdp_session(tab.page)
    data = {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 300, "data": data})
    expect(tab.link("Open “Saga”")).to_be_visible()
    books = [one for one in server.library.conversations() if one.kind == "book"]
    assert [[part.text for part in book.messages()] for book in books] == [
        ["Part 2.", "Part 10.", "Part 11."],
        ["Part 2.", "Part 10."],
    ]


def test_an_administrator_sees_that_a_backup_failed(server, open_tab, chat):
    tab = open_tab(path="/settings/backups")
    tab.button("Back up now").click()
    expect(tab.page.get_by_text("On request")).to_be_visible()
    folder = server.library.backup_folder
    folder.rename(folder.with_name("aside"))
    folder.touch()
    tab.expects_failed_requests("503")
    tab.button("Back up now").click()
    expect(tab.alert).to_contain_text("cannot be written")
    assert tab.faults() == []
    expect(open_tab(chat).page.get_by_text("The last backup of the library failed")).to_be_visible()
