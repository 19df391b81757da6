"""Paragraphs with no sign of Markdown in them, as many prompts and pages of a book are. They need no parser."""

# What can start markup or an address within a line, and what the parser does not pass on as it is.
_SIGNS = "*`_[<>&\\$~|@/\t\r\0"
_OPENING_QUOTES = "\"'“‘„«»「"


def as_prose(text: str) -> str | None:
    """The HTML that the parser would give, in half of its time. None if only it can tell."""
    for sign in _SIGNS:
        if sign in text:
            return None
    if "www." in text:
        return None
    html = text.replace('"', "&quot;")
    if "\n" not in text:
        return f"<p>{html}</p>\n" if _is_plain(text) else None
    if not all(map(_is_plain, text.replace("\n\n", "\n").split("\n"))):
        return None
    return "".join(["<p>" + one.replace("\n", "<br />\n") + "</p>\n" for one in html.split("\n\n")])


def _is_plain(line: str) -> bool:
    """It starts no heading, list or code, and ends in no space that would be dropped."""
    return line != "" and (line[0].isalpha() or line[0] in _OPENING_QUOTES) and not line[-1].isspace()
