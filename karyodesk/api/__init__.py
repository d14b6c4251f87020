"""What `import karyodesk` offers. None of it imports torch or Qt before it needs them."""

from karyodesk.analysis.lab_profile import ProfileError as ProfileError
from karyodesk.api.analysis import analyze as analyze
from karyodesk.api.analysis import analyze_all as analyze_all
from karyodesk.api.case import Case as Case
from karyodesk.api.case import open_case as open_case
from karyodesk.api.cell import Cell as Cell
from karyodesk.api.cell import Chromosome as Chromosome
from karyodesk.api.finding import Finding as Finding
from karyodesk.api.finding import findings as findings
from karyodesk.api.karyogram import Karyogram as Karyogram
from karyodesk.engine.protocols import EngineError as EngineError
from karyodesk.model.proposal import NoMetaphaseError as NoMetaphaseError
from karyodesk.resources import sample_images as sample_images
from karyodesk.storage.atomic import ExportError as ExportError
from karyodesk.storage.case_file import CaseFileError as CaseFileError
from karyodesk.storage.images import ImageError as ImageError
