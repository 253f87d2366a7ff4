"""Runs the abut command that the environment variable ABUT names, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ABUT = os.path.abspath(os.environ["ABUT"])
HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parent.parent / "scenes"


def floor(dimension):
    return {"name": "floor", "type": "static", "position": [0, -1, 0][:dimension],
            "shapes": [{"box": [50, 1, 50][:dimension]}]}


def box(dimension, name, x, y, **keys):
    return {"name": name, "position": [x, y, 0][:dimension], "shapes": [{"box": [0.5] * dimension}], **keys}


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def abut(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([ABUT, *map(str, arguments)], cwd=self.folder, encoding="utf-8", **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def save(self, dimension, bodies, **keys):
        (self.folder / "scene.json").write_text(json.dumps({"dimension": dimension, "bodies": bodies, **keys}))
        return "scene.json"
