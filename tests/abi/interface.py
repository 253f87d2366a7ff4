"""The binary interface that the public headers declare, as facts that can be compared.

Run alone, it prints a new baseline: python3 tests/abi/interface.py > tests/abi/baseline.txt
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include" / "abut"
COMPILER = shlex.split(os.environ.get("CC", "cc"))

# From "field abut_tick.dt" to "4 float". The kinds are constant, struct, field, type and function.
Facts = dict[str, str]

# A fact's name, a C expression for its number if it has one, and the rest of its value.
Query = tuple[str, str, str]

DECLARATOR = r"(\w+)((?:\[\w+\])*)"


def declarations(folder: Path) -> Iterator[str]:
    for header in sorted(folder.glob("*.h")):
        text = re.sub(r"//.*", "", header.read_text())
        text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
        text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
        for found in re.findall(r"(?:[^;{]|\{[^}]*\})+", text):
            if found.strip():
                yield " ".join(found.split())


def parameter_types(parameters: str) -> str:
    unnamed = (re.sub(r"(?<=[ *])" + DECLARATOR + "$", r"\2", each.strip()) for each in parameters.split(","))
    return "(" + ", ".join(each.strip() for each in unnamed) + ")"


def struct_queries(name: str, body: str) -> Iterator[Query]:
    yield f"struct {name}", f"sizeof({name})", ""
    for line in filter(str.strip, body.split(";")):
        base, declarators = re.findall(r"^((?:const )?\w+) (.*)$", line.strip())[0]
        for stars, field, extents in re.findall(r"(\**)" + DECLARATOR, declarators):
            yield f"field {name}.{field}", f"offsetof({name}, {field})", f"{base} {stars}{extents}"


def queries(folder: Path) -> Iterator[Query]:
    for header in sorted(folder.glob("*.h")):
        for name in re.findall(r"^#define (ABUT_\w+) +\S", header.read_text(), flags=re.MULTILINE):
            if name not in ("ABUT_API", "ABUT_VERSION_MINOR", "ABUT_VERSION_PATCH"):
                yield f"constant {name}", name, ""
    for text in declarations(folder):
        if found := re.fullmatch(r"ABUT_API (.*?) ?(\w+)\((.*)\)", text):
            yield f"function {found[2]}", "", f"{found[1]} {parameter_types(found[3])}"
        elif found := re.fullmatch(r"typedef (.*?) ?\(\*(\w+)\)\((.*)\)", text):
            yield f"type {found[2]}", "", f"{found[1]} (*){parameter_types(found[3])}"
        elif found := re.fullmatch(r"typedef struct \w+ \{(.*)\} (\w+)", text):
            yield from struct_queries(found[2], found[1])
        elif found := re.fullmatch(r"(?:typedef )?enum (?:\w+ )?\{(.*)\} ?\w*", text):
            yield from ((f"constant {name}", name, "") for name in re.findall(r"(?:^|,) (\w+)", found[1]))
        elif found := re.fullmatch(r"typedef ([\w ]+) (\w+)", text):
            yield f"type {found[2]}", "", found[1]
        else:
            raise ValueError(f"cannot read this declaration: {text}")


def describe(folder: Path) -> Facts:
    """The compiler works out every value, size and offset."""
    wanted = list(queries(folder))
    lines = ["#include <stdio.h>", *(f'#include "{header}"' for header in sorted(folder.glob("*.h")))]
    lines += ["int main(void) {", *(f'printf("%lld\\n", (long long)({n or 0}));' for _, n, _ in wanted), "}"]
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "measure"
        subprocess.run([*COMPILER, "-x", "c", "-", "-o", program], input="\n".join(lines), text=True, check=True)
        numbers = subprocess.check_output(program, text=True).split()
    return {name: f"{number if expression else ''} {rest}".strip()
            for (name, expression, rest), number in zip(wanted, numbers)}


def read_facts(path: Path) -> Facts:
    return dict(re.findall(r"^(.*?): (.*)$", path.read_text(), flags=re.MULTILINE))


def breaks(old: Facts, new: Facts) -> list[str]:
    """What would go wrong for a program built against `old`."""
    found = []
    for name, value in old.items():
        if name not in new:
            found.append(f"{name} is gone")
        elif new[name] != value and not (name.startswith("struct ") and int(new[name]) > int(value)):
            found.append(f"{name} was {value}, and is {new[name]}")
    for name, value in new.items():
        old_size = old.get(re.sub(r"^field (\w+)\..*", r"struct \1", name))
        if name not in old and old_size and int(value.split()[0]) < int(old_size):
            found.append(f"{name} lies within the old size, where callers leave garbage")
    return found


if __name__ == "__main__":
    sys.stdout.writelines(f"{name}: {value}\n" for name, value in describe(HEADERS).items())
