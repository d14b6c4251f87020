import subprocess
import sys

DEFINED = """
import pkgutil
import shiboken6
import karyodesk.gui.shell.window
from karyodesk.gui.shell import loading
from karyodesk.model.assay import assays

def qt_classes(base=shiboken6.Object):
    return {each for kind in type.__subclasses__(base) for each in (kind, *qt_classes(kind))}

before = qt_classes()
loading.in_any_thread()
for name in ("karyodesk.gui.help.pages", "karyodesk.engine.methods"):
    pkgutil.resolve_name(name)
for name in filter(None, (name for assay in assays() for name in (assay.intake, assay.section))):
    pkgutil.resolve_name(name)
print(qt_classes() - before)
list(loading.in_own_thread())
print(len(qt_classes() - before))
"""


def test_what_other_threads_import_defines_no_qt_class():
    """That can crash the window's thread."""
    elsewhere, in_the_end = subprocess.check_output([sys.executable, "-c", DEFINED], text=True).splitlines()
    assert elsewhere == "set()"
    assert int(in_the_end) > 100
