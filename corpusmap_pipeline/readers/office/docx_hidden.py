"""Takes out of a Word document the text that its author formatted as hidden."""

from functools import cache

from corpusmap_pipeline.readers.office.package import Element, attribute

_OFF = ("0", "false", "off")
_DEEPEST_STYLE = 20


def is_on(setting: Element) -> bool:
    """A switch such as `<w:strike/>` is on unless its value turns it off."""
    return attribute(setting, "val") not in _OFF


def remove(parts: list[Element], styles: Element) -> list[str]:
    """Removes the hidden runs, and returns the text that each paragraph lost."""
    if all(next(each.iter("{*}vanish"), None) is None for each in (styles, *parts)):
        return []
    by_id = {attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}

    @cache
    def style_hides(name: str) -> bool:
        for _ in range(_DEEPEST_STYLE):
            if (style := by_id.get(name)) is None:
                break
            if (setting := style.find("{*}rPr/{*}vanish")) is not None:
                return is_on(setting)
            name = attribute(style.find("{*}basedOn"), "val")
        return False

    def is_hidden(run: Element, paragraph: Element) -> bool:
        if (setting := run.find("{*}rPr/{*}vanish")) is not None:
            return is_on(setting)
        named = run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")
        return any(style_hides(attribute(each, "val")) for each in named if each is not None)

    lost: dict[Element, list[str]] = {}
    for run in [run for part in parts for run in part.iter("{*}r")]:
        paragraph = next(run.iterancestors("{*}p"), None)
        if paragraph is not None and is_hidden(run, paragraph):
            # A field's marks stay, or the fields after it would lose their ends.
            for child in [each for each in run if not each.tag.endswith(("}fldChar", "}rPr"))]:
                lost.setdefault(paragraph, []).extend(map(_text, child.iter()))
                run.remove(child)
    return [text for pieces in lost.values() if (text := "".join(pieces)).strip()]


def _text(element: Element) -> str:
    if element.tag.endswith("}t"):
        return element.text or ""
    return "\n" if element.tag.endswith(("}br", "}p")) else ""
