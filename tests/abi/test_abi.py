"""Programs built against the baseline still run on this library, and the check sees it when they would not."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from interface import HEADERS, breaks, describe, read_facts

BASELINE = read_facts(Path(__file__).with_name("baseline.txt"))


class Compatibility(unittest.TestCase):
    def test_headers_keep_all_that_the_baseline_has(self):
        self.assertEqual(breaks(BASELINE, describe(HEADERS)), [])

    def test_library_exports_the_declared_functions_and_nothing_else(self):
        listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", os.environ["ABUT_LIBRARY"]], text=True)
        exported = {line.split()[-1] for line in listing.splitlines()} - {"_init", "_fini"}
        declared = {name.split()[1] for name in describe(HEADERS) if name.startswith("function ")}
        self.assertIn("abut_solve", declared)
        self.assertEqual(exported, declared)


class TheCheckItself(unittest.TestCase):
    def breaks_after(self, header, old, new):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(HEADERS, Path(scratch) / "abut"))
            text = (copy / header).read_text()
            self.assertIn(old, text)
            (copy / header).write_text(text.replace(old, new, 1))
            return "\n".join(breaks(BASELINE, describe(copy)))

    def test_incompatible_changes_are_named(self):
        for header, old, new, complaint in [
            ("solver.h", "abut_clear(", "abut_reset(", "function abut_clear is gone"),
            ("bodies.h", "uint64_t id)", "uint32_t id)", "function abut_wake was"),
            ("solver.h", "ABUT_BAD_ORDER = -2", "ABUT_BAD_ORDER = -9", "ABUT_BAD_ORDER was -2, and is -9"),
            ("solver.h", "float dt;", "uint32_t dt;", "field abut_tick.dt was 4 float"),
            ("solver.h", "float dt;", "float first, dt;", "field abut_tick.dt was 4 float, and is 8"),
            ("column.h", "} abut_column;", "uint64_t more; } abut_column;", "field abut_bodies.type was"),
            ("bodies.h", "uint32_t size;", "uint32_t size, extra;", "abut_bodies.extra lies within the old size"),
            ("shapes.h", "uint32_t abut_shape", "uint64_t abut_shape", "type abut_shape was"),
            ("solver.h", "void *memory, size_t bytes", "void *memory", "type abut_release_fn was"),
        ]:
            with self.subTest(new):
                self.assertIn(complaint, self.breaks_after(header, old, new))

    def test_additions_and_renamed_parameters_pass(self):
        for header, old, new in [
            ("solver.h", "} abut_tick;", "float more; } abut_tick;"),
            ("solver.h", "ABUT_OK = 0,", "ABUT_OK = 0, ABUT_MORE = 99,"),
            ("solver.h", "ABUT_API void", "ABUT_API void abut_more(void); ABUT_API void"),
            ("bodies.h", "uint64_t id)", "uint64_t entity)"),
        ]:
            with self.subTest(new):
                self.assertEqual(self.breaks_after(header, old, new), "")


if __name__ == "__main__":
    unittest.main(verbosity=2)
