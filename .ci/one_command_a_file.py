"""Copies a compilation database, with one command a source, and lists the sources: IN OUT

A kernel is compiled for every back end, and a linter would otherwise read it as often. It reads the scalar
form, which is the same text without SIMDe's headers, and the wide form of WIDE_SAMPLES.
"""

import json
import sys
from pathlib import Path

WIDE_SAMPLES = {"prepare.c", "solve.c"}


def main(source: Path, target: Path) -> None:
    chosen: dict[Path, dict[str, str]] = {}
    for entry in json.loads(source.read_text()):
        file = Path(entry["directory"], entry["file"]).resolve()
        if file not in chosen or ("-DABUT_WIDE_SCALAR" in entry["command"]) != (file.name in WIDE_SAMPLES):
            chosen[file] = entry
    target.parent.mkdir(exist_ok=True)
    target.write_text(json.dumps(list(chosen.values())))
    print(*chosen, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
