import time

import pytest

from variorum.errors import Forbidden, Invalid, NotFound
from variorum.library.owners.accounts import LINK_LIFE, SESSION_LIFE


def test_a_password_names_its_user_however_its_accents_are_encoded(library):
    user = library.accounts.add_user("guest", "cr\u00e8me br\u00fbl\u00e9e")
    assert library.accounts.check_password("guest", "cre\u0300me bru\u0302le\u0301e") == user
    assert library.accounts.check_password("guest", "something else") is None
    assert library.accounts.check_password("nobody", "something else") is None
    assert library.accounts.check_password(library.user.name, "") is None


def test_a_bad_name_or_password_adds_no_user(library):
    for name, password in [(" ", None), (library.user.name, None), ("guest", "short"), ("\ud800", None)]:
        with pytest.raises(Invalid):
            library.accounts.add_user(name, password)
    assert library.accounts.users() == [library.user]
    with pytest.raises(NotFound):
        library.accounts.user("guest")


def test_only_administrators_manage_users(library):
    guest = library.acting_as(library.accounts.add_user("guest")).accounts
    for action in (guest.users, lambda: guest.add_user("friend"), lambda: guest.user(library.user.name)):
        with pytest.raises(Forbidden):
            action()


def test_a_token_stands_for_its_user_until_revoked(library):
    guest = library.acting_as(library.accounts.add_user("guest"))
    token, secret = guest.accounts.create_token("script", "read")
    access = library.accounts.identify(secret)
    assert (access.user, access.scope) == (guest.user, "read")
    assert library.accounts.identify(secret, session=True) is None
    assert (guest.accounts.tokens(), library.accounts.tokens()) == ([token], [])
    guest.accounts.revoke_token(token)
    assert library.accounts.identify(secret) is None


def test_links_and_sessions_expire(library, monkeypatch):
    accounts, start = library.accounts, time.time_ns()
    link, session = accounts.create_link(), accounts.start_session()
    for life, session_lasts in [(LINK_LIFE, True), (SESSION_LIFE, False)]:
        later = start + int(life.total_seconds() + 60) * 10**9
        monkeypatch.setattr(time, "time_ns", lambda later=later: later)
        assert accounts.redeem_link(link) is None
        assert bool(accounts.identify(session, session=True)) == session_lasts


def test_no_secret_is_stored(sqlite_library, tmp_path):
    accounts = sqlite_library.accounts
    accounts.set_password("correct horse")
    secrets = [
        "correct horse",
        accounts.create_token("findable")[1],
        accounts.create_link(),
        accounts.start_session(),
    ]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("library.db*") if path.is_file())
    assert b"findable" in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_a_library_acts_as_a_user_who_is_given_by_id(sqlite_library):
    guest = sqlite_library.accounts.add_user("guest")
    chat = sqlite_library.acting_as(guest.id).create("Trip")
    assert chat.history(chat.append("user", "Where to?")).revisions()[0].who == "guest"
    with pytest.raises(NotFound):
        sqlite_library.acting_as("u99")
