import pytest


def symlink(link, target):
    """Windows lets only some users make one, and Wine only pretends to."""
    try:
        link.symlink_to(target)
        link.readlink()
    except OSError:
        pytest.skip("needs symbolic links")
