"""The packages of Debian 12 that each corpus is made of.

All are in Debian's `main` area, so all are openly licensed. The build keeps each package's
copyright file beside the text.
"""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.corpus import markup


class Source(NamedTuple):
    """Some files of one package."""

    package: str
    paths: str  # a pattern that is searched for in each file's path
    read: Callable[[bytes], list[str]] = markup.html
    megabytes: float = 10  # the most that is taken, so that no source drowns the others


class Recipe(NamedTuple):
    """What one corpus is made of."""

    sources: list[Source]
    letters: str = "."  # a paragraph has to match this, which drops what was left untranslated
    document_bytes: int = 7_000  # a document ends with the paragraph that takes it past this
    separator: str = "\n"  # between paragraphs


HTML = r"\.html$"
# GNOME's help and the Debian handbook have a folder for each language.
GNOME, HANDBOOK = "gnome-user-docs", "debian-handbook"


def office_help(language: str, megabytes: float = 10) -> Source:
    return Source(f"libreoffice-help-{language}", HTML, megabytes=megabytes)


def office_messages(language: str) -> Source:
    return Source(f"libreoffice-l10n-{language}", r"\.mo$", markup.catalogue)


def firefox_messages(language: str) -> Source:
    return Source(f"firefox-esr-l10n-{language}", r"\.xpi$", markup.language_pack)


def fortunes(language: str) -> Source:
    return Source(f"fortunes-{language}", r"games/fortunes/.*(?<!\.dat)$", markup.fortunes, 3)


def code(package: str, paths: str, megabytes: float) -> Source:
    return Source(package, paths, markup.source_code, megabytes)


ENGLISH = [
    Source("dict-gcide", r"\.dict\.dz$", markup.dictionary, 26),
    Source("dict-wn", r"\.dict\.dz$", markup.dictionary, 16),
    Source("anarchism", HTML),
    Source("linux-doc-6.1", r"/html/(?!translations/).*\.html$", megabytes=14),
    Source("postgresql-doc-15", HTML),
    office_help("en-us"),
]
CODE = [
    code("python3-sympy", r"^(?!.*/rubi/).*\.py$", 9),  # rubi is generated
    code("python3-twisted", r"\.py$", 9),
    code("rust-src", r"/(compiler|library/(std|core|alloc))/.*\.rs$", 16),
    code("libeigen3-dev", r"\.h$", 8),
    code("libboost1.74-dev", r"/(asio|beast|graph)/.*\.[hi]pp$", 8),
    code("golang-golang-x-tools-dev", r"\.go$", 6),
    code("libruby3.1", r"\.rb$", 8),
    code("libjs-three", r"/examples/jsm/(?!libs/).*\.js$", 6),
]
CHINESE = [
    fortunes("zh"),
    Source("manpages-zh", r"/man/.*\.gz$", markup.manual_page),
    Source("linux-doc-6.1", r"/html/translations/zh_.*\.html$"),
    Source(HANDBOOK, r"/zh-(CN|TW)/.*\.html$"),
    Source(GNOME, r"/zh_CN/.*\.page$"),
    Source("debian-reference-zh-tw", HTML),
    Source("debian-edu-doc-zh-cn", HTML),
    Source("maint-guide-zh-cn", HTML),
    Source("kicad-doc-zh", HTML),
    *(office_help(language) for language in ["zh-cn", "zh-tw"]),
    *(office_messages(language) for language in ["zh-cn", "zh-tw"]),
    *(firefox_messages(language) for language in ["zh-cn", "zh-tw"]),
]
MULTILINGUAL = [
    *map(fortunes, ["bg", "cs", "de", "es", "pl", "ru"]),
    *(office_help(language, 3) for language in ["el", "ja", "ko", "ru"]),
    *(office_help(language, 2) for language in ["de", "es", "fr", "hu", "pt-br", "tr", "vi"]),
    *map(office_messages, ["ar", "fa", "fi", "he", "ka", "th", "uk"]),
    *map(firefox_messages, ["ar", "he", "th"]),
    Source(HANDBOOK, r"/(ar-MA|fa-IR|fr-FR|ja-JP|nb-NO|ru-RU)/.*\.html$"),
]
INDIC = [
    office_help("hi"),
    Source(GNOME, r"/(as|gu|hi|kn|mr|pa|ta|te)/.*\.page$"),
    *map(office_messages, ["as", "bn", "gu", "hi", "kn", "ml", "mr", "ne", "or", "pa-in"]),
    *map(office_messages, ["si", "ta", "te"]),
    *map(firefox_messages, ["bn", "gu-in", "hi-in", "kn", "mr", "ne-np", "pa-in", "ta", "te"]),
]

RECIPES = {
    "english": Recipe(ENGLISH, "[a-z]{2}", document_bytes=16_000),
    "code": Recipe(CODE, r"\S", separator="\n\n"),
    "chinese": Recipe(CHINESE, "[\u4e00-\u9fff]{2}"),
    "multilingual": Recipe(MULTILINGUAL, r"(?![\x00-\x7f])\w"),  # a letter beyond ASCII
    "indic": Recipe(INDIC, "[\u0900-\u0dff]{2}"),  # the blocks from Devanagari to Sinhala
}
