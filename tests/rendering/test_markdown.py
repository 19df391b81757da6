from html.parser import HTMLParser

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from variorum.rendering import render


class Parsed(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.elements = []
        self.text = ""
        self.feed(render(markdown))
        self.close()
        self.tags = [tag for tag, _ in self.elements]

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def attributes(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]


@pytest.mark.parametrize(
    "text",
    [
        "<whisper>",
        "<whisper>psst</whisper>",
        "a < b and c > d & e",
        "$5 or $10",
        "from $5-$10, or US$5 and 6$",
        "price ($) and cost ($)",
        "$$ or $$$",
        "$HOME/$USER",
        "3~5 or 6~8",
        "[Narrator]: Hello",
        "<!-- aside -->",
        "<script>alert(1)</script>",
    ],
)
def test_ordinary_signs_show_as_typed(text):
    page = Parsed(text)
    assert (page.text.strip(), page.tags) == (text, ["p"])


def test_markdown_goes_on_after_a_line_in_angle_brackets():
    assert Parsed("<whisper>\nso *quiet*").tags == ["p", "br", "em"]


def test_single_line_breaks_are_kept():
    assert render("one\ntwo") == "<p>one<br />\ntwo</p>\n"


def test_tables_keep_their_alignment():
    assert Parsed("| a | b |\n|:-|-:|\n| $|x|$ | 2 |").attributes("td") == [
        {"align": "left"},
        {"align": "right"},
    ]


def test_emphasis_works_beside_chinese_punctuation():
    assert "strong" in Parsed("**重要。**然后").tags


def test_code_is_highlighted_and_keeps_every_character():
    code = '\ndef f(a):\n\treturn "<b>&amp;" + ~a  # $x$ \\(y\\)\n<tag>\n'
    page = Parsed(f"```Python\n{code}```")
    assert page.text == code + "\n"
    assert page.attributes("pre") == [{"class": "code", "data-language": "Python"}]
    assert {"class": "k"} in page.attributes("span")


def test_code_in_an_unknown_language_stays_plain():
    assert Parsed("```nonesuch\nif <a>\n```").tags == ["pre", "code"]


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $x^2$.", None),
        ("the $n$th", None),
        ("设$x$为", None),
        (r"so \( a < b \)", None),
        (r"$50%$", None),
        ("$$x$$", "block"),
        ("\\[\na\n=\nb\n- c\n\\]", "block"),
        ("$$\r\na\r\n+ b\r\n$$", "block"),
        ("\\[\\begin{aligned}a&=b\\\\[2pt]c&=d\\end{aligned}\\]", "block"),
        (r"$$E = mc^2 \tag{1}$$", "block"),
        ("```math\n\\frac12\n```", "block"),
    ],
)
def test_formulas_become_mathml(text, display):
    page = Parsed(text)
    assert [math.get("display") for math in page.attributes("math")] == [display]
    assert not {"h1", "li", "code"} & set(page.tags)


def test_a_formula_on_its_own_line_adds_no_blank_lines():
    assert Parsed("so\n$$x$$\nand\n$y$").tags == ["p", "math", "mi", "br", "math", "mi"]


def test_a_task_list_shows_its_ticks_without_controls():
    page = Parsed("- [x] a\n- [ ] b")
    assert (page.text.split(), "input" in page.tags) == (["☑", "a", "☐", "b"], False)


def test_a_quoted_formula_holds_no_quote_signs():
    assert Parsed("> $$\n> a + b\n> $$").text.strip() == "a+b"


@pytest.mark.parametrize("text", ["`$x$`", "    $x$", "- a\n  ```\n  $$\n  x\n  $$\n  ```"])
def test_code_holds_no_formulas(text):
    page = Parsed(text + "\n\n$y$")
    assert page.tags.count("math") == 1
    assert "$x$" in page.text or "$$\nx\n$$" in page.text


def test_an_address_keeps_its_dollars_and_tildes():
    assert Parsed("[a](https://example.org/~me/$x$/)").attributes("a")[0]["href"] == (
        "https://example.org/~me/$x$/"
    )


@pytest.mark.parametrize(
    "formula",
    [
        r"$\nonesuch{<b>}$",
        "$" + "x^{" * 6000 + "x" + "}" * 6000 + "$",
        "$" + "(" * 15000 + "x$",
        r"$\newcommand{\a}[1]{\a{{{{{#1}}}}}}\a x$",
    ],
    ids=["unknown", "deep", "brackets", "macro"],
)
def test_a_formula_that_cannot_be_read_shows_as_typed(formula):
    page = Parsed(formula)
    assert (page.text.strip(), page.attributes("code")) == (formula, [{"class": "math-source"}])


def test_a_remote_image_is_a_placeholder():
    page = Parsed('![a "cat"](https://example.org/cat.png) ![](HTTP://example.org/b.png)')
    assert "img" not in page.tags
    assert page.attributes("a")[0]["data-src"] == "https://example.org/cat.png"
    assert page.text.strip() == 'a "cat" example.org'


def test_links_open_apart_from_the_app():
    links = Parsed("https://example.org and [b][1]\n\n[1]: https://example.org/b").attributes("a")
    assert [(link["target"], link["rel"]) for link in links] == [("_blank", "noopener noreferrer")] * 2


PIECES = [
    *"$`*_[]()<>\"'!|~\n\\ ",
    *["$$", "\\(", "\\)", "\\[", "\\]", "```", "```html\n", "```math\n", "![", "](", "> ", "- ", "$x$"],
    *["<script>", "<img src=x onerror=a>", " onclick=", "javascript:a", "JaVaScript&#58;a", "//host/a"],
    *["https://host/a", "data:text/html,a", "data:image/svg+xml,a", "\\text{", "\\label{a}", "}", "&lt;"],
    *["[a](javascript:a)", "![a](//host/a)", "<javascript:a>", "\\begin{align}a\\label{app}\\end{align}"],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_runs_script_or_loads_anything(text):
    for tag, attributes in Parsed(text).elements:
        assert tag not in ("script", "style", "iframe", "img", "svg", "object", "link")
        assert not [name for name in attributes if name.startswith("on") or name in ("id", "src")]
        assert attributes.get("href", "https://").startswith(("https://", "http://", "mailto:"))


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 400 + "\n" + "|-" * 400 + "\n" + "a\n" * 3000,
        "\\(" * 50_000,
        "\\[ a" * 50_000,
        "$a " * 50_000,
        "- " * 20_000 + "a",
        ">" * 20_000,
        "```c\n" + "/*" * 50_000,
    ],
    ids=["table", "round", "square", "dollars", "lists", "quotes", "code"],
)
def test_pathological_text_gives_output_in_proportion(text):
    assert len(render(text)) < 30 * len(text)


WORDS = st.sampled_from(["Lisbon", "北京", '"Go."', "“Ja”", "it's", "www.", "example.org", " ", "\n", "\n\n"])


@settings(max_examples=500)
@given(st.lists(WORDS | WORDS | st.characters(codec="ascii") | st.characters(codec="utf-8")).map("".join))
def test_plain_prose_reads_as_the_parser_would_give_it(text):
    # A line end after the text changes nothing, except that the parser gets it.
    assume(not set(text) & set("\\$`~"))  # These can leave something open that takes the line end in.
    assert render(f"So {text}") == render(f"So {text}\n")


@pytest.mark.parametrize(
    "form", ["A{0}b{0} c", "{0} a", "A {0}", "A\n{0}{0}\n\n{0} b", "A {0}b{0}", "A{0}b.org"]
)
def test_no_sign_is_mistaken_for_plain_prose(form):
    texts = [form.format(chr(code)) for code in [*range(256), 0x2028, 0x3000, 0xFEFF]]
    assert list(map(render, texts)) == [render(f"{text}\n") for text in texts]
