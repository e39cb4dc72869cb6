"""How many full stops end a sentence, in each script: `python -m benchmarks.stops`.

The rules for scripts without capitals were written with the first 500 lines of FLORES and the
Persian, Hebrew and Korean treebanks in view. The other lines and the Tamil treebank are unseen.
"""

from itertools import accumulate

import regex

import tokenry
from benchmarks import corpora, treebanks

SEEN = 500  # lines
WITHOUT_CAPITALS = ["ta_ttb-ud-dev", "fa_seraji-ud-dev", "he_iahltwiki-ud-dev", "ko_gsd-ud-dev"]
_LAST_STOP = regex.compile(r"""[.。।۔።។။][\p{Pe}\p{Pf}\p{Pi}"']*$""")


def flores():
    """The unseen lines of each language, by a name such as `tam_Taml`."""
    return {
        path.stem: [line.strip(" \u200b") for line in path.read_text("utf-8").splitlines()[SEEN:]]
        for path in corpora.files("parallel/flores/*.txt", corpora.DATA)
    }


def stops_found(lines, language):
    """Of lines joined by spaces: how many end with a full stop, and how many of those are split.

    The third number counts the splits inside lines, of which some hold several sentences.
    """
    ends = [end - 1 for end in accumulate(len(line) + 1 for line in lines)]
    stops = {end for end, line in zip(ends, lines, strict=True) if _LAST_STOP.search(line)}
    splits = {end for _, end in tokenry.sentence_spans(" ".join(lines), language)}
    return len(stops), len(stops & splits), len(splits - set(ends))


def false_splits(treebank):
    """How many splits a treebank's text gets, and how many of them it does not have."""
    language, made, false = treebank[:2], 0, 0
    for paragraph in treebanks.as_paragraphs(treebanks.read(treebank), language):
        splits = {end for _, end in tokenry.sentence_spans(paragraph.text, language)[:-1]}
        made += len(splits)
        false += len(splits - {end for _, end in paragraph.sentences})
    return made, false


if __name__ == "__main__":
    print("| FLORES | Stops | Found | With no language | Splits inside lines |")
    print("| --- |" + " ---: |" * 4)
    for name, lines in flores().items():
        stops, found, inside = stops_found(lines, name)
        shares = (f"{count / stops:.1%}" for count in (found, stops_found(lines, None)[1]))
        print("|", " | ".join([name, str(stops), *shares, str(inside)]), "|")
    print("\n| Treebank | Splits | False |\n| --- | ---: | ---: |")
    for name in WITHOUT_CAPITALS:
        print("| {} | {} | {} |".format(name, *false_splits(name)))
