"""What people type into a field, as the program compares it."""

import re
import unicodedata


def folded(text: str) -> str:
    """Without its case and accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words(text: str) -> list[str]:
    """Folded, and without punctuation."""
    return re.findall(r"[^\W_]+", folded(text))


def says_something(text: str) -> bool:
    """A dash or a full stop does not."""
    return any(character.isalnum() for character in text)
