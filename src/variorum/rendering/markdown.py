"""Markdown as people and models write it in a chat.

comrak escapes all HTML in the text, so every tag in its output is its own, in a known form. That is
what makes it safe to finish the output with regular expressions.
"""

import re
from functools import cache
from html import unescape

import comrak

from variorum.rendering.code import highlight
from variorum.rendering.mathematics import Formulas, typeset
from variorum.rendering.prose import as_prose

# Two noncharacters keep comrak from seeing syntax where a writer meant none.
_NOTHING = "\ufdd0"
_TILDE = "\ufdd1"
_TILDE_IN_ADDRESS = "%EF%B7%91"

# A line that starts with "<whisper>" is no HTML block, and "[Narrator]: Hello" defines no link.
_FALSE_BLOCK = re.compile(
    r"^((?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*+)(?=<|\[[^\]\n]++\]:(?![ \t]*+<?https?://))", re.MULTILINE
)
# "3~5 or 6~8" strikes nothing out.
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")

_CODE_BLOCK = re.compile(r'<pre><code(?: class="language-([^"]*)")?[^>]*>([^<]*)</code></pre>')
_LINK = re.compile(r'<a href="([^"]*)"')
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
# A screen reader would announce a control that has no label and does nothing.
_TASK_BOX = re.compile(r'<input type="checkbox"( checked="")? disabled="" />')
_REMOTE = re.compile(r"https?://", re.IGNORECASE)
_NEW_TAB = 'target="_blank" rel="noopener noreferrer"'

_SPARE_CELLS = 100_000
_MOST_COLUMNS = 500
_HIGHLIGHTED_CHARACTERS = 100_000


@cache
def _extensions(table: bool, autolink: bool) -> comrak.ExtensionOptions:
    options = comrak.ExtensionOptions()
    options.strikethrough = options.tasklist = options.cjk_friendly_emphasis = True
    options.table, options.autolink = table, autolink
    return options


_OUTPUT = comrak.RenderOptions()
_OUTPUT.escape = _OUTPUT.hardbreaks = True


def render(text: str, mathml: bool = True) -> str:
    """HTML that runs no script and loads nothing from another host. Without `mathml`, formulas stay as written."""
    if (prose := as_prose(text)) is not None:
        return prose
    if "$" in text or "\\" in text:
        formulas = Formulas(text, mathml)
        html = _convert(formulas.marked())
        if formulas.keep_those_in_prose(html):
            html = _convert(formulas.marked())
        html = formulas.typeset_in(_finish_tags(html))
    else:
        html = _finish_tags(_convert(text))
    return _finish_code(html, mathml) if "</code></pre>" in html else html


def _convert(text: str) -> str:
    shielded = text
    if "<" in text or "]" in text:
        shielded = _FALSE_BLOCK.sub(rf"\1{_NOTHING}", shielded)
    if "~" in text:
        shielded = _LONE_TILDE.sub(_TILDE, shielded)
    # Looking for bare addresses is most of comrak's work, so it is done only where there can be one.
    autolink = "/" in text or "@" in text or "www." in text
    extensions = _extensions("|" not in text or _tables_are_modest(text), autolink)
    html = comrak.render_markdown(shielded, extensions, None, _OUTPUT)
    if shielded is text:
        return html
    return html.replace(_NOTHING, "").replace(_TILDE, "~").replace(_TILDE_IN_ADDRESS, "~")


def _finish_tags(html: str) -> str:
    # Most messages have no attribute at all, and one look for a quote sign is quicker than three searches.
    if '"' not in html:
        return html
    html = _TASK_BOX.sub(lambda box: f'<span class="task">{"☑" if box[1] else "☐"}</span>', html)
    return _IMAGE.sub(_image, _LINK.sub(_link, html))


def _tables_are_modest(text: str) -> bool:
    """Short rows are padded to the header's width, and a row costs the square of its width."""
    cells = width = 0
    for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        width = max(width, line.count("|")) if line.strip(" \t") else 0
        if width > _MOST_COLUMNS:
            return False
        cells += width
    return cells <= len(text) + _SPARE_CELLS


def _link(match: re.Match[str]) -> str:
    address = match[1]
    if _REMOTE.match(address) or address.startswith("mailto:"):
        return f'<a href="{address}" {_NEW_TAB}'
    return "<a"


def _image(match: re.Match[str]) -> str:
    address, alt = match.groups()
    if address.startswith("data:image/"):  # comrak lets only PNG, GIF, JPEG and WebP through.
        return match[0]
    if not _REMOTE.match(address):
        return alt
    return (
        f'<a class="remote-image" href="{address}" data-src="{address}" data-alt="{alt}" {_NEW_TAB}>'
        f"{alt or address.split('/')[2] or address}</a>"
    )


def _finish_code(html: str, mathml: bool) -> str:
    allowance = _HIGHLIGHTED_CHARACTERS

    def finish(match: re.Match[str]) -> str:
        nonlocal allowance
        language, code = match.groups()
        if not language:
            return f'<pre class="code"><code>{code}</code></pre>'
        source = unescape(code)
        if language == "math" and mathml:
            return typeset(source, display=True) or f'<pre class="code"><code>{code}</code></pre>'
        allowance -= len(source)
        if allowance >= 0:
            code = highlight(source, language) or code
        return f'<pre class="code" data-language="{language}"><code>{code}</code></pre>'

    return _CODE_BLOCK.sub(finish, html)
