"""The command line. Each command imports what it needs when it runs, so that help comes at once."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType

from karyodesk import progress
from karyodesk.assays import FOLDERS
from karyodesk.benchmarks import BENCHMARKS
from karyodesk.cli.console import CommandError, complain, progress_bar
from karyodesk.cli.parsers import command_parser, image_inputs, new_files, user_path
from karyodesk.model.proposal import STAINS
from karyodesk.resources import program

INTERRUPTED = 130

USAGE = f"""karyodesk [CASE | IMAGE...]
       karyodesk analyze IMAGE_OR_FOLDER... [--case FILE | --cases DIR] [--coco FILE] [--karyograms DIR]
                         [--stain auto|{"|".join(STAINS)}] [--channel NAME] [--profile FILE | --no-profile]
                         [--foreground METHOD] [--by-size] [--watch] [--jobs N | --scheduler ADDRESS]
       karyodesk train CASE_OR_FOLDER... [--out FILE]
       karyodesk report CASE --out FILE.pdf [--revision N]
       karyodesk export CASE [--anonymous FILE.karyo] [--csv FILE.csv] [--fhir FILE.json [--revision N]]
       karyodesk orders FILE... [--cases DIR] [--dates dmy|mdy]
       karyodesk iscn STRING
       {{assays}}
       karyodesk benchmark NAME DATA_DIR [--json FILE]"""


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe a code page, which lacks most of the world's names.
            encoding = None if stream.isatty() or os.getenv("PYTHONIOENCODING") else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
    logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # a damaged file gets our own message
    words = list(sys.argv[1:] if argv is None else argv)
    commands: dict[str, Callable[[], argparse.ArgumentParser]] = {
        "analyze": _analyze,
        "analyse": _analyze,
        "train": _train,
        "report": _report,
        "export": _export,
        "orders": _orders,
        "iscn": _iscn,
        "benchmark": _benchmark,
        **{name: partial(_assay, name) for name in FOLDERS},
    }
    parser = commands[words.pop(0)]() if words and words[0] in commands else _editor()
    options = vars(parser.parse_intermixed_args(words))
    replace, outputs = options.pop("replace", False), options.pop("outputs", ())
    try:
        if named := [(name, options[name]) for name in outputs if options[name] and not replace]:
            from karyodesk.cli.outputs import spare

            for name, path in named:
                spare(path, name == "coco")
        with progress.watched(progress_bar):
            status: int = importlib.import_module(options.pop("module")).run(**options)
    except CommandError as error:
        complain(f"karyodesk: {error}")
        return 1
    except KeyboardInterrupt:
        complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain once more on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _editor() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "karyodesk",
        USAGE.format(assays="\n       ".join(_arguments(name).USAGE for name in FOLDERS)),
        "An open desktop karyogram editor. Only the first form, which opens the editor, needs a display.",
        "Each command has its own --help. Karyodesk is not a certified medical device.",
    )
    parser.add_argument("paths", nargs="*", type=user_path, metavar="CASE | IMAGE", help="what to open")
    parser.add_argument("--version", action="version", version=program())
    parser.set_defaults(module="karyodesk.cli.edit")
    return parser


def _analyze() -> argparse.ArgumentParser:
    parser = command_parser("analyze", "Propose a karyogram for each image, and print a line a cell.")
    image_inputs(parser, "only --cases searches subfolders")
    add = parser.add_argument
    either = parser.add_mutually_exclusive_group().add_argument
    either(
        "--case", type=user_path, metavar="FILE", help="add the cells to this case (.karyo), new or existing"
    )
    either("--cases", type=user_path, metavar="DIR", help="give each subfolder its specimen's case there")
    add("--coco", type=user_path, metavar="FILE", help="write outlines, classes and centromeres as COCO JSON")
    add("--karyograms", type=user_path, metavar="DIR", help="write each karyogram there as PDF and PNG")
    add("--stain", type=_stain, choices=("auto", *STAINS), default="auto", help="default: auto")
    add("--watch", action="store_true", help="go on with each new image in the folders, until Ctrl+C")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--jobs", type=_count, metavar="N", help="cores to use; default: by the computer and the images")
    either("--scheduler", metavar="ADDRESS", help="use this Dask cluster, as in tcp://HOST:8786")
    either = parser.add_mutually_exclusive_group().add_argument
    either(
        "--profile", type=user_path, metavar="FILE", help="a lab profile; default: the adopted one, if any"
    )
    either("--no-profile", action="store_true", help="Karyodesk as it comes, whatever was adopted")
    add("--channel", metavar="NAME", help="the name or number of the one to analyse, in a file of several")
    add("--foreground", metavar="METHOD", help="outline by the classical methods, as in local_otsu or kapur")
    add("--by-size", action="store_true", help="pair and order by size, with no human classes")
    return new_files(parser, "coco")


def _train() -> argparse.ArgumentParser:
    parser = command_parser("train", "Teach and validate a lab profile. It takes effect only once adopted.")
    sources = "cases with reviewed cells, finished karyogram sheets, or folders of either"
    parser.add_argument("sources", nargs="+", type=user_path, metavar="CASE_OR_FOLDER", help=sources)
    parser.add_argument(
        "--out", type=user_path, metavar="FILE", help="default: here, under the profile's name"
    )
    return parser


def _report() -> argparse.ArgumentParser:
    parser = command_parser(
        "report", "Write a case's report as a PDF. It is a DRAFT until it is signed in the editor."
    )
    parser.add_argument("case", type=user_path, metavar="CASE")
    parser.add_argument("--out", type=user_path, metavar="FILE.pdf", required=True)
    parser.add_argument("--revision", type=_count, metavar="N", help="that signed revision, as it was signed")
    return new_files(parser, "out")


def _export() -> argparse.ArgumentParser:
    parser = command_parser("export", "Write a case in other forms.")
    add = parser.add_argument
    add("case", type=user_path, metavar="CASE")
    add("--anonymous", type=user_path, metavar="FILE.karyo", dest="copy", help="pixels and chromosomes alone")
    add("--csv", type=user_path, metavar="FILE.csv", help="each chromosome's measurements")
    add("--fhir", type=user_path, metavar="FILE.json", help="the result, as an HL7 FHIR R4 DiagnosticReport")
    add("--revision", type=_count, metavar="N", help="that signed revision's result")
    return new_files(parser, "csv", "fhir")


def _orders() -> argparse.ArgumentParser:
    parser = command_parser("orders", "Make a case for each order that has none yet.")
    add = parser.add_argument
    add(
        "files", nargs="+", type=user_path, metavar="FILE", help="a CSV file, or FHIR ServiceRequests in JSON"
    )
    add("--cases", type=user_path, metavar="DIR", help="default: the lab's Cases Folder")
    add("--dates", choices=("dmy", "mdy"), help="whether 03/04/2024 has the day or the month first")
    return parser


def _iscn() -> argparse.ArgumentParser:
    parser = command_parser(
        "iscn", "Check a karyotype and explain it. Exits 0 if it is valid ISCN, and 1 if not."
    )
    parser.add_argument("words", nargs="+", metavar="STRING", help='in quotes, as in "47,XY,+21"')
    return parser


def _assay(name: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _arguments(name).parser()
    return parser


def _arguments(assay: str) -> ModuleType:
    return importlib.import_module(f"karyodesk.assays.{assay}.arguments")


def _benchmark() -> argparse.ArgumentParser:
    parser = command_parser("benchmark", "Measure Karyodesk on labelled data.")
    parser.add_argument("name", choices=BENCHMARKS, metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "data", type=user_path, metavar="DATA_DIR", help="holds a folder for each labelled set"
    )
    parser.add_argument(
        "--json", type=user_path, metavar="FILE", dest="out", help="write the figures there too"
    )
    return new_files(parser, "out")


def _stain(text: str) -> str:
    return {stain.lower(): stain for stain in ("auto", *STAINS)}.get(text.lower(), text)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)
