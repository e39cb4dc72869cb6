"""Turns chats into ids and masks, under any template and with no code for any one model.

All rests on knowing who wrote each character of a rendered chat: the template, or which message.

- Preparing: `records`, `messages`, `functions` and `shapes` make what a template is given.
- Rendering: `templates` runs it in the `sandbox`, where `origins` and `tracer` follow the text.
  Its `limits` on time and memory hold because each operation's `costs` are known beforehand.
- Encoding: `placeholders` and `encoding` let only the template's text give control tokens.
- The mask: `marks` learns headers and closers from `trials`, and `turns` finds them, by
  `searches` between the messages' `passages`. `writer` puts these steps together, with ids found
  by `positions`, and `losses` notices what the template has left out.
- Growing: `growing` renders new messages after a few old ones (`windows`), and keeps the text
  from where the chat stopped (`joints`).
"""
