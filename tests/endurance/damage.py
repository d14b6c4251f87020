"""Ways in which files and text go bad."""

import re

EXTREMES = (0, 1, 2, 3, 127, 255, 256, 9_000, 65_535, 2**24, 2**31 - 1, 2**32 - 1)
ODD_TEXT = "()[]<>;,/?~+-.:→×xypq0199 \t\n\0\u200b\u202e\ud800٣²½①ﬃİß中😀"
_WORD = re.compile(r"\d+|[a-zA-Z]+|.")


def of_bytes(data, chance):
    """Up to three faults. Half of them fall near an end, where a file keeps its tables."""
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 3])):
        near, size = int(chance.expovariate(1 / 120)), chance.choice([1, 4, 64, 512])
        at = chance.choice([near, near, -near, *(chance.randrange(len(data) + 1) for _ in range(3))])
        at %= len(data) or 1
        kind = chance.choice(["bit", "number"] * 3 + ["noise", "zeros", "cut", "gap", "repeat"])
        if kind == "bit":
            data[at : at + 1] = [byte ^ 1 << chance.randrange(8) for byte in data[at : at + 1]]
        elif kind == "number":
            size = chance.choice([1, 2, 4])
            number = chance.choice(EXTREMES) % 256**size
            data[at : at + size] = number.to_bytes(size, chance.choice(["big", "little"]))
        elif kind in ("noise", "zeros"):
            data[at : at + size] = chance.randbytes(size) if kind == "noise" else bytes(size)
        elif kind == "cut":
            del data[at:]
        else:
            data[at : at + size] = data[at : at + size] * 2 * (kind == "repeat")
    return bytes(data)


def of_text(texts, chance):
    """One of `texts`, with words lost, repeated, mistyped or taken from another."""
    words = _WORD.findall(chance.choice(texts))
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        other = _WORD.findall(chance.choice(texts))
        at, start, size = chance.randint(0, len(words)), chance.randrange(len(other)), chance.randint(1, 14)
        kind = chance.choice(["like", "like", "like", "odd", "gap", "splice", "repeat", "term", "clone"])
        if kind == "like" and (numbers := [n for n, word in enumerate(words) if word.isdigit()]):
            words[chance.choice(numbers)] = str(chance.choice([0, 1, 10, 11, 13, 21, 23, 99, 999, 10**30]))
        elif kind == "odd":
            words[at : at + chance.randint(0, 1)] = chance.choice(ODD_TEXT)
        elif kind == "gap":
            del words[at : at + chance.randint(1, 3)]
        elif kind == "splice":
            words[at:at] = other[start : start + size]
        elif kind == "repeat":
            words[at : at + size] *= chance.choice([2, 30, 300])
        else:
            part = "".join(other) if kind == "clone" else "".join(other).rpartition(",")[2]
            lead = "/" if kind == "clone" else chance.choice([",", ",+", ",-", " or ", ""])
            words += [lead, part] * chance.choice([1, 1, 1, 2, 3600 // (len(part) + 4)])
    return "".join(words)
