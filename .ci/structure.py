"""Checks the rules under "Modules" in docs/architecture.md, and prints each fault: ROOT BUILD

BUILD is a build folder of ROOT whose library has been compiled. Its objects' symbols show who calls whom.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A module may include itself, and those of earlier levels.
LEVELS = [
    ["tuning"],
    ["base"],
    ["columns"],
    ["shapes"],
    ["bodies"],
    ["contacts"],
    ["joints"],
    ["kept"],
    ["collide"],
    ["composites"],
    ["schedule"],
    ["stacks"],
    ["solve"],
    ["report"],
    ["snapshot"],
    ["finder"],
    ["queries"],
    ["record"],
    ["backend"],
    ["2d", "3d"],
    ["api"],
]
LEVEL_OF = {module: level for level, modules in enumerate(LEVELS) for module in modules}

# Names that only one module may use.
OWNER_OF = {"abut_solver": "api", "writable_flags": "bodies", "writable_heads": "contacts"}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)', re.MULTILINE)
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def module_of(src: Path, file: Path) -> str:
    return file.relative_to(src).parts[0]


def included_files(src: Path, file: Path) -> Iterator[Path]:
    """Those under `src`, found as the compiler finds them."""
    for quote, name in INCLUDE.findall(file.read_text()):
        folders = [file.parent, src] if quote == '"' else [src]
        found = next((path.resolve() for folder in folders if (path := folder / name).is_file()), None)
        if found and found.is_relative_to(src):
            yield found


def text_faults(src: Path, file: Path) -> Iterator[str]:
    name, module = file.relative_to(src.parent), module_of(src, file)
    if module not in LEVEL_OF:
        yield f"{name} is in no known module"
        return
    for included in included_files(src, file):
        other = module_of(src, included)
        if other != module and LEVEL_OF.get(other, len(LEVELS)) >= LEVEL_OF[module]:
            yield f"{name} includes {included.relative_to(src)}, but {other} does not come before {module}"
    words = set(re.findall(r"\w+", COMMENT_OR_STRING.sub(" ", file.read_text())))
    for word, owner in OWNER_OF.items():
        if word in words and module != owner:
            yield f"{name} uses {word}, which belongs to {owner}"


def objects_of(src: Path, build: Path) -> Iterator[tuple[Path, Path]]:
    """Each source under `src` with its object. A kernel has one for each back end."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["directory"], entry["file"]).resolve()
        if file.is_relative_to(src):
            yield file, Path(entry["directory"], entry["output"])


def symbols(compiled: Path, which: str) -> list[str]:
    command = ["nm", "--extern-only", "--portability", which, str(compiled)]
    return [line.split()[0] for line in subprocess.check_output(command, text=True).splitlines()]


def call_faults(src: Path, build: Path) -> Iterator[str]:
    objects = list(objects_of(src, build))
    if not objects:
        yield f"{build} compiles nothing under {src}"
    home = {symbol: file for file, compiled in objects for symbol in symbols(compiled, "--defined-only")}
    uses: dict[Path, dict[Path, str]] = {file: {} for file, _ in objects}
    for file, compiled in objects:
        for symbol in symbols(compiled, "--undefined-only"):
            if home.get(symbol, file) != file:
                uses[file][home[symbol]] = symbol
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            cycle: list[Path] = error.args[1][::-1]
            # Taking the cycle's calls out lets the next search find another.
            calls = [f"{a.relative_to(src.parent)} calls {uses[a].pop(b)}" for a, b in zip(cycle, cycle[1:])]
            yield "files call each other: " + ", ".join(calls)


def main(root: Path, build: Path) -> int:
    src = root.resolve() / "src"
    faults = [fault for file in sorted(src.rglob("*.[ch]")) for fault in text_faults(src, file)]
    faults += call_faults(src, build)
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
