"""Safe cuts: the places where `encode(left + right) == encode(left) + encode(right)`.

The text between two of them is a snippet. With GPT-2, "It's 42 km" has the snippets "It", "'s",
" 42" and " km". Snippets repeat, so their ids can be cached; and threads can share one long text.

Each side is encoded knowing two things: whether it starts the document, and whether a blank follows
it. Every rule below holds of a snippet as it does of the whole text, so any set of the cuts may be
made together.

`description` says which places are safe, in three kinds: `neighbours`, `ascii` and `cjk`. Each step
of the pipeline has a rule, in `steps`, that derives the description for its input from the one for
its output, with the help of `automata` if it has a pattern. `tabulating` compiles the result into
`tables`, and `scanner` finds the places in text.

Missing a safe cut only costs time, so every rule here leaves out what it cannot prove.
"""

from tokenry.native.wide import prefer_wide

prefer_wide(__path__)
