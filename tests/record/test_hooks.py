"""A call that can change a solver must be recorded, and so must each column that such a call takes."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
HEADERS = re.sub(r"//.*", "", "".join(path.read_text() for path in (ROOT / "include/abut").glob("*.h")))
API = "".join(path.read_text() for path in (ROOT / "src/api").glob("*.c"))
LAYOUTS = (ROOT / "src/record/layouts.c").read_text()

CHANGE_NO_RESULT = {"abut_destroy", "abut_compute_deflections", "abut_start_recording", "abut_stop_recording"}
WORKED_OUT = {("abut_local_manifolds", "points.first_point"), ("abut_manifolds", "points.first_point")}


def columns_of(struct):
    body = re.search(r"typedef struct %s \{(.*?)\}" % struct, HEADERS, re.DOTALL)[1]
    for kind, names in re.findall(r"(abut_column|abut_drives|abut_point_layout) ([^;]+);", body):
        for name in map(str.strip, names.split(",")):
            yield from [name] if kind == "abut_column" else (f"{name}.{inner}" for inner in columns_of(kind))


class Hooks(unittest.TestCase):
    def test_each_call_that_may_change_a_solver_records_itself(self):
        calls = set(re.findall(r"(\w+)\(\s*abut_solver \*solver", HEADERS))
        self.assertGreater(calls, CHANGE_NO_RESULT | {"abut_solve", "abut3_create_box"})
        for call in calls - CHANGE_NO_RESULT:
            body = re.search(r"^abut_status %s\(.*?^$" % call, API + "\n\n", re.DOTALL | re.MULTILINE)[0]
            with self.subTest(call):
                self.assertRegex(body, r"RETURN_RECORDED|RETURN_MADE|IF_RECORDING|run_stages")

    def test_each_column_of_input_is_in_its_layout(self):
        listed = set(re.findall(r"(?:COLUMN|POINTS)\((abut_\w+), ([\w.]+),", LAYOUTS))
        structs = {struct for struct, _ in listed}
        self.assertEqual(len(structs), 7)
        self.assertEqual({(struct, name) for struct in structs for name in columns_of(struct)}, listed | WORKED_OUT)


if __name__ == "__main__":
    unittest.main()
