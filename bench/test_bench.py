"""Runs abut-bench in its quick mode: test_bench.py ABUT_BENCH PAGE"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROGRAM, PAGE = sys.argv[1:3]


class Benchmark(unittest.TestCase):
    @classmethod
    def bench(cls, *words, name="other"):
        files = ["--json", cls.folder / f"{name}.json", "--chart", cls.folder / f"{name}.svg"]
        return subprocess.run([PROGRAM, "--quick", *files, *words], capture_output=True, text=True)

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.page = cls.folder / "page.md"
        cls.page.write_bytes(Path(PAGE).read_bytes())
        cls.whole = cls.bench("--page", cls.page, name="whole")
        assert cls.whole.returncode == 0, cls.whole.stderr
        cls.report = json.loads((cls.folder / "whole.json").read_text("utf-8"))

    def rows(self, scene):
        found = [row for row in self.report["results"] if re.fullmatch(scene, row["scene"])]
        self.assertTrue(found)
        return found

    def test_every_listed_contender_is_timed(self):
        lines = [line.split() for line in self.bench("--list").stdout.splitlines()]
        listed = [(scene, name) for scene, *names in lines for name in names]
        self.assertEqual([(row["scene"], row["contender"]) for row in self.rows(".*")], listed)
        for row in self.rows(".*"):
            self.assertGreater(row["ns_a_manifold" if row["manifolds"] else "stage_ms"], 0, row)
            self.assertEqual(row["manifolds"] == 0, row["scene"].startswith("net"), row)

    def test_every_contender_holds_the_same_pyramid(self):
        # 10 boxes on the ground and 45 on two others; 45 pairs of neighbours may or may not count.
        for row in self.rows("small.d"):
            self.assertTrue(100 <= round(row["manifolds"]) <= 145, row)
            self.assertLess(abs(row["sink_mm"]), 250, row)

    def test_contenders_share_a_window_in_churning_scenes(self):
        for scene in ("tumbler2d", "tumbler3d", "rain2d", "rain3d"):
            self.assertEqual(len({tuple(row["ticks"]) for row in self.rows(scene)}), 1)

    def test_geometry_scenes_race_the_main_peer_on_the_same_load(self):
        for scene in ("logs3d", "finelogs3d", "rocks3d", "mixer2d", "shards2d"):
            ours, *peers = self.rows(scene)
            self.assertGreaterEqual(ours["pairs"], ours["manifolds"], ours)
            for row in (ours, *peers):
                self.assertEqual((row["ticks"], row["lost"]), (ours["ticks"], 0), row)
                self.assertGreater(row["points"], 0, row)
                self.assertGreater(row["peak_bytes"], 0, row)
            for peer in peers:
                self.assertEqual(peer["contender"], "box2d3" if scene.endswith("2d") else "box3d")

    def test_the_level_sleeps_for_every_contender(self):
        for row in self.rows("level3d"):
            self.assertTrue(10 < row["manifolds"] < 200, row)  # its 200 crates would have one each
            self.assertLess(row["stage_ms"], row["step_ms"], row)

    def test_each_mesh_is_cooked_and_loaded(self):
        self.assertEqual([row["triangles"] for row in self.report["cooking"]], [162, 5000, 162, 588])
        for row in self.report["cooking"]:
            self.assertGreater(min(row["cook_ms"], row["load_ms"], row["bytes_a_triangle"]), 0, row)

    def test_kept_worlds_have_a_table_of_their_own(self):
        done = self.bench("--filter", "kept")
        self.assertEqual(done.returncode, 0, done.stderr)
        rows = re.findall(r"^\| (.+) \| ([\d.]+) (\S+) \| ([\d.]+) \3 \| ([\d.]+)× \|", done.stdout, re.M)
        self.assertEqual(len(rows), 16)
        sizes = [row for row in rows if row[2] == "kB"]  # unlike times, these do not depend on the machine
        self.assertEqual(len(sizes), 2)
        for name, cost, _, base, ratio in sizes:
            self.assertGreater(float(cost), 0, name)
            self.assertAlmostEqual(float(ratio), float(cost) / float(base), delta=0.02, msg=name)

    def test_a_stage_is_part_of_its_step(self):
        for row in self.rows("tumbler.d"):
            self.assertLess(row["stage_ms"] or 0, row["step_ms"], row)

    def test_verdicts_follow_from_the_figures(self):
        judged = [target for target in self.report["targets"] if target["measured"] is not None]
        self.assertEqual({target["met"] for target in judged}, {True, False})
        for target in judged:
            low, high = target.get("at_least", float("-inf")), target.get("at_most", float("inf"))
            self.assertEqual(target["met"], low <= target["measured"] <= high, target)

    def test_the_chart_has_a_bar_for_a_back_end(self):
        chart = ElementTree.parse(self.folder / "whole.svg")
        labels = [text.text for text in chart.iter("{http://www.w3.org/2000/svg}text")]
        self.assertEqual(labels.count("scalar"), 12)

    def test_a_page_gets_the_tables_and_keeps_its_prose(self):
        table = re.compile(r"<!-- begin \w+ -->(.*?)<!-- end \w+ -->", re.S)
        before, after = Path(PAGE).read_text("utf-8"), self.page.read_text("utf-8")
        self.assertEqual(table.sub("", before), table.sub("", after))
        self.assertIn("A quick run", after)
        for text in table.findall(after):
            self.assertIn(text.strip(), self.whole.stdout)

    def test_targets_are_printed_but_stay_off_the_page(self):
        self.assertIn("**missed**", self.whole.stdout)
        self.assertNotIn("missed", self.page.read_text("utf-8"))

    def test_a_filter_matches_whole_names(self):
        self.assertEqual(self.bench("--list", "--filter", "field2d/scalar").stdout.split(), ["field2d", "scalar"])

    def test_rounds_repeat_the_same_work(self):
        self.assertEqual(self.bench("--rounds", "2", "--filter", "pyramid2d/scalar|all-new").returncode, 0)
        report = json.loads((self.folder / "other.json").read_text("utf-8"))
        self.assertEqual((report["rounds"], len(report["results"])), (2, 2))
        once = self.rows("pyramid2d")[0]
        for row in report["results"]:
            for key in ("ticks", "manifolds", "sink_mm", "speed_mm_s"):
                self.assertEqual(row[key], once[key], row)

    def test_bad_arguments_are_named(self):
        bare = self.folder / "bare.md"
        bare.write_text("prose\n")
        for words, cause in [
            (["--fast"], "--fast"),
            (["--rounds", "0"], "from 1 to"),
            (["--filter"], "needs a value"),
            (["--filter", "("], "not a regular expression"),
            (["--filter", "pyramid"], "matches nothing"),
            (["--page", bare], "begin setup"),
            (["--page", self.page, "--filter", "small2d"], "would lose"),
        ]:
            done = self.bench(*words)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn(cause, done.stderr)
        self.assertEqual(bare.read_text(), "prose\n")


unittest.main(argv=sys.argv[:1])
