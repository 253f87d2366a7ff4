"""The structure check passes a small sound tree, and names each kind of fault that is added to it."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOUND = {
    "base/sum.h": "int sum(void);",
    "base/sum.c": '#include "sum.h"\n#include <stddef.h>\nint sum(void) { return 1; }',
    "bodies/bodies.h": "static inline int writable_flags(void) { return 0; }",
    "contacts/state.h": "static inline int writable_heads(void) { return 0; }",
    "solve/solve.h": "int solve(void);",
    "solve/solve.c": '#include "base/sum.h"\n// Not abut_solver.\nint solve(void) { return sum(); }',
    "solve/bodies.c": 'const char *abut_solver_body = "writable_flags";',
    "2d/record.h": '#include "solve/solve.h"',
    "3d/record.h": '#include "solve/solve.h"',
    "api/solver.h": '#include "2d/record.h"\n#include "3d/record.h"\nstruct abut_solver { int stage; };',
}


def calls(name, callee):
    return f"int {callee}(void);\nint {name}(void) {{ return {callee}(); }}"


def check(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            path = Path(root, "src", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        sources = [f"src/{name}" for name in files if name.endswith(".c")]
        for source in sources:
            subprocess.run(["cc", "-c", "-Isrc", source, "-o", source + ".o"], cwd=root, check=True)
        commands = [{"directory": root, "file": source, "output": source + ".o"} for source in sources]
        Path(root, "compile_commands.json").write_text(json.dumps(commands))
        program = Path(__file__).with_name("structure.py")
        return subprocess.run([sys.executable, "-B", program, root, root], capture_output=True, text=True)


class Structure(unittest.TestCase):
    def assert_fault(self, added, *words, count=1):
        result = check(SOUND | added)
        self.assertEqual((result.returncode, result.stderr, len(result.stdout.splitlines())), (1, "", count))
        for word in words:
            self.assertIn(word, result.stdout)

    def test_a_sound_tree_passes(self):
        result = check(SOUND)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_an_include_of_a_later_module_fails_however_it_is_spelt(self):
        for spelling in ['"solve/solve.h"', "<solve/solve.h>", '"../solve/solve.h"']:
            self.assert_fault({"base/up.h": f"#include {spelling}"}, "src/base/up.h includes solve/solve.h")

    def test_neither_dimension_may_include_the_other(self):
        self.assert_fault({"2d/clip/a.h": '#include "3d/record.h"'}, "3d does not come before 2d")
        self.assert_fault({"3d/clip/a.h": '#include "2d/record.h"'}, "2d does not come before 3d")

    def test_a_file_outside_the_modules_fails(self):
        self.assert_fault({"misc/a.h": ""}, "src/misc/a.h is in no known module")

    def test_two_files_that_call_each_other_fail(self):
        added = {"solve/a.c": calls("a", "b"), "solve/b.c": calls("b", "a")}
        self.assert_fault(added, "src/solve/a.c calls b", "src/solve/b.c calls a")

    def test_every_cycle_is_named_whatever_its_length(self):
        added = {f"solve/{name}.c": calls(name, callee) for name, callee in ["ab", "bc", "ca", "xy", "yx"]}
        self.assert_fault(added, "a.c calls b", "b.c calls c", "c.c calls a", "x.c calls y", count=2)

    def test_the_solver_outside_the_api_fails(self):
        self.assert_fault({"solve/a.h": "struct abut_solver { int stage; };"}, "abut_solver, which belongs to api")

    def test_a_write_outside_the_owner_fails(self):
        self.assert_fault({"contacts/a.h": "#define A writable_flags()"}, "writable_flags, which belongs to bodies")
        self.assert_fault({"solve/a.h": "#define A writable_heads()"}, "writable_heads, which belongs to contacts")

    def test_a_build_of_no_sources_fails(self):
        result = check({"base/sum.h": ""})
        self.assertEqual(result.returncode, 1)
        self.assertIn("compiles nothing", result.stdout)


if __name__ == "__main__":
    unittest.main()
