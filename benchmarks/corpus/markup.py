"""Turn the files of a package into paragraphs of plain text, with a function for each format."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterable

import lxml.html
import polib

BLANK_LINE = re.compile(r"\n[ \t]*\n")
# A line break within Chinese stands for no space.
BREAK_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff，：；])[ \t]*\n\s*(?=[\u3000-\u9fff])")
# A blank line, the start of an entry, or the number of one of WordNet's senses.
DICTIONARY_BREAK = re.compile(r"\n\s*\n|\n(?=\S)|\n +(?:[a-z]+ )?\d+: ")
# An entry's spelling with its stresses, notes in brackets, and the braces around a reference.
DICTIONARY_MARKS = re.compile(r"\\[^\\]*\\|\[[^\[\]]*\]|[{}]")
# A table, or a request that only sets the font of the rest of its line.
ROFF_LAYOUT = re.compile(r"(?ms)^\.TS.*?^\.TE|^\.[BIR]{1,2} ")
# A font, a size, a named character, or an escape of one character.
ROFF_ESCAPE = re.compile(r"\\(f\(..|f\[\w*\]|f.|s[-+]?\d|\*?\(..|\[\w+\]|[^-])|\\")
# A value to be filled in, a tag, or the mark of a keyboard shortcut.
PLACEHOLDER = re.compile(r"\{[^{}]*\}|<[^<>]*>|\$\(\w+\)|[%$]\w+[%$]?|\(?[~_&][A-Z]\)|[~_]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def unwrapped(paragraphs: Iterable[str]) -> list[str]:
    """Put each paragraph on one line, with single spaces."""
    return [" ".join(BREAK_IN_CHINESE.sub("", paragraph).split()) for paragraph in paragraphs]


def source_code(content: bytes) -> list[str]:
    """Return the blocks between blank lines, with their layout."""
    return BLANK_LINE.split(content.decode(errors="ignore"))


def html(content: bytes) -> list[str]:
    """Return the paragraphs and headings of a page of HTML, or of GNOME's help."""
    page = lxml.html.fromstring(content, parser=lxml.html.HTMLParser(encoding="utf-8"))
    parts = page.xpath("//p | //h1 | //h2 | //h3 | //div[@class='para'][not(.//div)]")
    return unwrapped(part.text_content().replace("¶", "") for part in parts)


def dictionary(content: bytes) -> list[str]:
    """Return the senses, quotations and notes of a dictionary in dictd's format."""
    text = gzip.decompress(content).decode(errors="ignore")
    paragraphs = unwrapped(DICTIONARY_BREAK.split(text))
    # Brackets nest: an etymology has more of them around its accented letters.
    plain = (DICTIONARY_MARKS.sub("", DICTIONARY_MARKS.sub("", part)) for part in paragraphs)
    return [re.sub(r" (?=[,;.]( |$))", "", paragraph) for paragraph in unwrapped(plain)]


def manual_page(content: bytes) -> list[str]:
    """Return the text between the requests of a compressed page of roff."""
    text = ROFF_LAYOUT.sub("", gzip.decompress(content).decode(errors="ignore"))
    return unwrapped(re.split(r"(?m)^[.'].*$|^$", ROFF_ESCAPE.sub("", text)))


def fortunes(content: bytes) -> list[str]:
    """Return the sayings and poems of a file for `fortune`."""
    return unwrapped(TERMINAL_COLOUR.sub("", content.decode(errors="ignore")).split("\n%\n"))


def catalogue(content: bytes) -> list[str]:
    """Return the translated messages of a gettext catalogue."""
    return unwrapped(PLACEHOLDER.sub("", entry.msgstr) for entry in polib.mofile(content))


def language_pack(content: bytes) -> list[str]:
    """Return the translated messages of Firefox, which are lines of `name = message`."""
    with zipfile.ZipFile(io.BytesIO(content)) as pack:
        names = [name for name in sorted(pack.namelist()) if name.endswith((".ftl", ".properties"))]
        text = "\n".join(pack.read(name).decode() for name in names)
    messages = re.findall(r"(?m)^ *[\w.-]+ *= *(.+)$", text)
    return unwrapped(PLACEHOLDER.sub("", message) for message in messages)
