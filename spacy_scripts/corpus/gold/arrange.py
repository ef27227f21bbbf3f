"""Lay out the sets that `spacy project assets --extra` fetched as `evaluate` reads them."""

import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...atomic import write_atomic
from ...decoding import read_text
from ...errors import InputError

# The 80 of LitBank's 100 books, by Gutenberg number, that the published split is made from.
LITBANK = (
    "11 27 33 36 41 45 60 62 73 74 76 77 78 84 95 105 110 113 145 155 160 174 209 215 219 233 "
    "238 271 345 351 432 434 472 502 514 541 543 599 711 730 768 829 876 940 969 974 1023 1064 "
    "1155 1206 1245 1260 1327 1400 1661 1695 2005 2084 2095 2166 2489 2641 2775 2814 2852 2891 "
    "3268 3457 4051 4276 4300 5230 5348 6053 8867 12677 15265 16357 18581 41286"
).split()
LITBANK_WITH_BRAT = ("105", "110", "113", "1023", "1064")

GUM_FOLDERS = {
    "dep": "dep",
    "coref/ontogum/conll": "coref/conll",
    "rst/gdtb/pdtb/gold/00": "gdtb/pdtb/gold",
    "rst/gdtb/pdtb/raw/00": "gdtb/pdtb/raw",
}
LITBANK_FOLDERS = {"coref/conll": "coref", "events/tsv": "events", "coref/brat": "brat"}


_ADVICE = "Run `spacy project assets --extra`."

Files = Iterable[tuple[Path, bytes]]


def arrange_gold(downloads: Path, gold: Path) -> None:
    """Unpack the labelled sets from `downloads` into `gold`."""
    for name, select in {"gum": _gum, "litbank": _litbank, "copa": _copa}.items():
        archive = downloads / f"{name}.tar.gz"
        if not (files := list(select(archive))):
            raise InputError(f"{archive}: it has none of the expected files. {_ADVICE}")
        for path, data in files:
            write_atomic(gold / name / path, data)
    name = "hard_sim_dataset_test_final.txt"
    write_atomic(gold / "hard_similarity" / name, read_text(downloads / name))


def _members(archive: Path) -> Iterator[tuple[str, str, bytes]]:
    """Each file's folder below the archive's top one, its name and its contents."""
    try:
        with tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                if member.isfile() and (file := tar.extractfile(member)):
                    path = Path(member.name)
                    yield "/".join(path.parts[1:-1]), path.name, file.read()
    except (OSError, EOFError, zlib.error, tarfile.TarError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{archive}: {cause}. {_ADVICE}") from error


def _gum(archive: Path) -> Files:
    """GUM's official splits, without the Reddit documents, whose text is withheld."""
    wanted = {(f, n): data for f, n, data in _members(archive) if f in GUM_FOLDERS or not f}
    split_of = {
        document: section.split()[0]
        for section in wanted.get(("", "splits.md"), b"").decode(errors="replace").split("## ")[1:]
        for document in re.findall(r"GUM_(?!reddit)\w+", section)
    }
    for (folder, name), data in wanted.items():
        if folder and (split := split_of.get(name.partition(".")[0])):
            yield Path(split, GUM_FOLDERS[folder], name), data


def _litbank(archive: Path) -> Files:
    """Coreference and events, and five books in the form that coreferee trains on."""
    for folder, name, data in _members(archive):
        books = LITBANK_WITH_BRAT if folder == "coref/brat" else LITBANK
        if folder in LITBANK_FOLDERS and name.partition("_")[0] in books:
            yield Path(LITBANK_FOLDERS[folder], name), data


def _copa(archive: Path) -> Files:
    return [(Path(name), data) for _, name, data in _members(archive) if name == "copa-dev.xml"]
