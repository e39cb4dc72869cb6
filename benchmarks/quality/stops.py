"""How many full stops end a sentence, in each script."""

import tokenry
from benchmarks.tables import print_heading, print_row
from tests.fixtures import treebanks
from tests.fixtures.stops import flores, stops_found

WITHOUT_CAPITALS = ["ta_ttb-ud-dev", "fa_seraji-ud-dev", "he_iahltwiki-ud-dev", "ko_gsd-ud-dev"]


def false_splits(treebank):
    """How many splits a treebank's text gets, and how many of them it does not have."""
    language, made, false = treebank[:2], 0, 0
    for paragraph in treebanks.as_paragraphs(treebanks.read(treebank), language):
        splits = {end for _, end in tokenry.sentence_spans(paragraph.text, language)[:-1]}
        made += len(splits)
        false += len(splits - {end for _, end in paragraph.sentences})
    return made, false


if __name__ == "__main__":
    print_heading(["FLORES", "Stops", "Found", "With no language", "Splits inside lines"])
    for name, lines in flores().items():
        stops, found, inside = stops_found(lines, name)
        shares = (f"{count / stops:.1%}" for count in (found, stops_found(lines, None)[1]))
        print_row([name, stops, *shares, inside])
    print_heading(["Treebank", "Splits", "False"])
    for name in WITHOUT_CAPITALS:
        print_row([name, *false_splits(name)])
