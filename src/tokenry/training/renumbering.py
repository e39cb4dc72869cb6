"""Gives new ids to the tokens of a template."""

from collections.abc import Mapping

from msgspec.structs import replace

from tokenry.spec.template import Fixed, Layout, Template


def template_ids(template: Template) -> list[int]:
    """The id of each token that a template adds."""
    return [slot.id for slot in template.single + template.pair if isinstance(slot, Fixed)]


def renumbered(template: Template, new_ids: Mapping[int, int]) -> Template:
    """The template with each id replaced by its new one."""

    def layout(slots: Layout) -> Layout:
        return tuple(replace(s, id=new_ids[s.id]) if isinstance(s, Fixed) else s for s in slots)

    return replace(template, single=layout(template.single), pair=layout(template.pair))
