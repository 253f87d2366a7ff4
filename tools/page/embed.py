#!/usr/bin/env python3
"""Joins the replay page's files, and writes them as a C header: embed.py PAGE.html OUT.h

The command writes page_head, then the recording, then page_tail.
"""

import re
import sys
from pathlib import Path

RECORDING = "<!-- recording -->"
BYTES_A_LINE = 24


def inline(page: Path) -> str:
    def wrap(tag: str, name: str) -> str:
        return f"<{tag}>\n{(page.parent / name).read_text(encoding='utf-8')}</{tag}>"

    text = page.read_text(encoding="utf-8")
    text = re.sub(r'<link rel="stylesheet" href="([^"]+)">', lambda link: wrap("style", link[1]), text)
    return re.sub(r'<script src="([^"]+)"></script>', lambda script: wrap("script", script[1]), text)


def c_array(name: str, text: str) -> str:
    data = text.encode("utf-8")
    lines = (",".join(map(str, data[at : at + BYTES_A_LINE])) for at in range(0, len(data), BYTES_A_LINE))
    return f"static const unsigned char {name}[] = {{\n" + ",\n".join(lines) + "\n};\n"


def main(page: str, header: str) -> None:
    head, tail = inline(Path(page)).split(RECORDING)
    Path(header).write_text(c_array("page_head", head) + c_array("page_tail", tail), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
