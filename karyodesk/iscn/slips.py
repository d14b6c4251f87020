"""Why a text cannot be read, and the small edit that would mend it."""

import re
from collections.abc import Callable

from karyodesk.iscn.problem import Problem
from karyodesk.iscn.typed import Tidied

# Habits of laboratories: a pattern, what to say, and what to put in its place.
_HABITS: tuple[tuple[str, str, str | None], ...] = (
    (r"/non-?clonal(w/|[^/])*", "Cells that belong to no clone are not listed in the karyotype.", ""),
    (r"(?<=\d),[^\[\],]*(,[a-z][^\[\],]*)*(?=\])", "Square brackets hold only the number of cells.", ""),
    (r"(?<=[\d)])\[\d+\](?=,)", "The number of cells stands once, at the end of its clone.", ""),
    (r"(?<=,x)[o0](?!\d)", "A missing sex chromosome is simply left out: 45,X.", ""),
    (r"(?<=,)[xy]+,(?=idem|sl|sdl)", "idem, sl and sdl already include the sex chromosomes.", ""),
    (r"(?<=\))((?:[pq][\d.]+;?)+)", "Breakpoints stand in parentheses.", r"(\1)"),
    (r"(?<=[xy\d)])\((\d+)\)(?=/|$)", "The number of cells stands in square brackets.", r"[\1]"),
    (r",(?=<\d)", "The ploidy follows the count without a comma.", ""),
    (r"(?<=,)(\d\d?|x|y)[pq][+-]", "Name the change and its band, as in del(5)(q13) or add(14)(q32).", None),
    (r"(?<=^\d\d)(?=[xy])", "A comma is missing here.", ","),
    (r"(?<=,x)y(?=[pq])", "A variant Y stands after a comma, as in 46,X,Yqh+.", ",Y"),
    (r"(?<=\d)cells?(?=\])", "Square brackets hold only the number of cells.", ""),
    (r"(?<=[(;])(\d\d?|x|y)(?=[pq]\d)", "A breakpoint is written without its chromosome.", ""),
    # These two have no repair, since the likeliest small edit would change the meaning.
    (r"(?<=[pq]\d\d)(\.\d+)?-\d", "Write q11q13 for two breakpoints, or q11~13 for an uncertain one.", None),
    (r"(?<=\))\?(?=[,/\[]|$)", "The question mark stands before what is in doubt, as in ?del(1)(p36).", None),
    (r"(?<=\d)[pq]ter(?=\))", "A terminal change has one breakpoint; the end is not written.", ""),
)
_MARKS = {
    ",": "a comma",
    ")": "a closing parenthesis",
    "(": "an opening parenthesis",
    ";": "a semicolon",
    "]": "a closing bracket",
    "/": "a slash",
    ".": "a full stop",
}
_CONVINCING = 12  # characters that an edit must let the reader advance, short of the end


def diagnose(tidied: Tidied, stumble: Callable[[str], int | None]) -> Problem:
    """`stumble` says where reading a text stops, or None if it does not."""
    text = tidied.text
    place = stumble(text) or 0
    if place == 0:
        message = "A karyotype starts with the number of chromosomes, as in 46,XX."
        return Problem(message, tidied.span(0, min(1, len(text))))
    for pattern, message, repair in _HABITS:
        for found in re.finditer(pattern, text):
            if found.start() <= place <= found.end():
                return Problem(message, tidied.span(*found.span()), repair and found.expand(repair))

    edits = [(place, place, mark, f"{name.capitalize()} is missing here.") for mark, name in _MARKS.items()]
    # The reader may only notice one character after the slip. Of equally good edits, the first is taken.
    for start in range(min(place, len(text) - 1), place - 2, -1):
        slip = text[start]
        if not slip.isalnum():
            edits += [
                (start, start + 1, mark, f"Write {name} here, not '{slip}'.") for mark, name in _MARKS.items()
            ]
            separator = slip in ",;:." and start < len(text) - 1
            edits.insert(len(edits) * separator, (start, start + 1, "", f"'{slip}' does not belong here."))

    def reach(edit: tuple[int, int, str, str]) -> int:
        stop = stumble(text[: edit[0]] + edit[2] + text[edit[1] :])
        return len(text) + _CONVINCING if stop is None else stop - len(edit[2]) + edit[1] - edit[0]

    best = max(edits, key=reach)
    if reach(best) >= place + _CONVINCING:
        return Problem(best[3], tidied.span(best[0], best[1]), best[2])
    if place == len(text):
        return Problem("The karyotype ends too early.", tidied.span(place, place))
    word = re.split(r"(?<=.)[,/\[]", text[place : place + 30])[0]
    start, stop = tidied.span(place, place + len(word))
    return Problem(f"'{tidied.typed[start:stop]}' cannot be read here.", (start, stop))
