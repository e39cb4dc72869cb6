"""Safe cuts as the tables that the scanner reads.

Characters with the same left mask share a row of `kinds`, and those with the same right mask share
a column. So the place between `a` and `b` is `kinds[characters[a].row, characters[b].column]`: a
CUT or not. CJK cuts add rows and columns for the letters. They also need one bit of memory, for a
run that follows a blocker, and the choice of row holds it:

    rows                       ordinary columns     columns of the letters' right classes
    one for each left mask     by the masks         as for the mask that the letters had
    the same, for blockers     by the masks         the same, but BLOCKED in place of 0
    the letters' left classes  as for their mask    CUT if the two are apart
    `blocked_row`              as for their mask    BLOCKED

BLOCKED sends the scanner to `blocked_row`, so it stays there until the run ends. There are at most
2 * 256 + 576 + 1 rows of 58 * ROW_ALIGNMENT bytes, so a row's start fits a Character's 16 bits.
"""

import cython


@cython.cclass
class CutTables:
    """The tables of one description of cuts, which `tabulating` fills in.

    Row 0 has no cuts, and serves a document's start.
    """
