#!/usr/bin/env python3
"""Copies the library into a new folder, in a form that any build system can compile: vendor.py FOLDER

Compile FOLDER/*.c with SIMDe on the include path, and give your own code FOLDER/include.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_PATH = [ROOT / "include", ROOT / "simd", ROOT / "src"]
PROLOGUE = ROOT / "packaging/vendored.h"
BACKENDS = ["scalar", "simd4", "avx2", "avx512"]
INCLUDE = re.compile(r'^#include "(.+?)"', re.MULTILINE)


def listed_sources() -> Iterator[tuple[str, Path]]:
    for line in (ROOT / "sources.txt").read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            kind, name = line.split()
            yield kind, ROOT / name


def place_of(file: Path) -> Path:
    """Within the copy. Sources lose their suffix, so that a recursive glob finds only the files that wrap them."""
    name = file.relative_to(ROOT)
    if name.parts[0] == "include":
        return name
    return "library" / (name.with_suffix(".inc") if name.suffix == ".c" else name)


def with_relative_includes(file: Path) -> str:
    """So the copy needs no include path, and cannot pick up a header of the project that it is in."""

    def relative(match: re.Match[str]) -> str:
        found = next(path for folder in [file.parent, *INCLUDE_PATH] if (path := folder / match[1]).is_file())
        return f'#include "{Path(os.path.relpath(place_of(found.resolve()), place_of(file).parent)).as_posix()}"'

    return INCLUDE.sub(relative, file.read_text(encoding="utf-8"))


def wrappers(kind: str, source: Path) -> Iterator[tuple[str, list[str]]]:
    """The name and the lines of each file that compiles the source."""
    stem = "_".join(["abut", *source.relative_to(ROOT).with_suffix("").parts[1:]])
    prologue, body = (f'#include "{place_of(file).as_posix()}"' for file in (PROLOGUE, source))
    if kind == "once":
        yield f"{stem}.c", [prologue, body]
    elif kind == "assert":
        yield f"{stem}.c", [prologue, "#if defined(ABUT_ASSERTIONS) && ABUT_ASSERTIONS", body, "#endif"]
    else:
        for backend in BACKENDS:
            lines = [body, "END_OF_KERNEL"]
            if backend != "scalar":
                lines = [f"#if defined(ABUT_HAS_{backend.upper()})", *lines, "#endif"]
            yield f"{stem}_{backend}.c", [f"#define ABUT_WIDE_{backend.upper()}", prologue, *lines]


def files_of_copy() -> Iterator[tuple[Path, str]]:
    yield Path("LICENSE"), (ROOT / "LICENSE").read_text(encoding="utf-8")
    for header in [PROLOGUE, *(file for folder in INCLUDE_PATH for file in folder.rglob("*.h"))]:
        yield place_of(header), with_relative_includes(header)
    for kind, source in listed_sources():
        yield place_of(source), with_relative_includes(source)
        for name, lines in wrappers(kind, source):
            yield Path(name), "\n".join(lines) + "\n"


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        print(__doc__, file=sys.stderr, end="")
        return 2
    folder = Path(arguments[0])
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        print(f"{folder} is in use. To update a copy, remove it first.", file=sys.stderr)
        return 1
    for name, text in files_of_copy():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Two sources whose wrappers had one name would fail here.
        with (folder / name).open("x", encoding="utf-8") as file:
            file.write(text)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
