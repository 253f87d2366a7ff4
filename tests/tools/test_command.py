"""The command's contract: its output, its options and its errors."""

import json
import math
import os
import pty
import resource
import struct
import subprocess
import unittest

from command import ABUT, HERE, SAMPLES, CommandTest, box, floor


class Frames(CommandTest):
    def frames(self, source, *options):
        *frames, last = map(json.loads, self.abut("run", source, "--json", *options).stdout.splitlines())
        self.summary = last["summary"]
        return frames

    def test_a_frame_follows_every_nth_tick_and_the_last(self):
        frames = self.frames(SAMPLES / "crate.json", "--every", 50)
        self.assertEqual([frame["tick"] for frame in frames], [50, 100, 120])
        self.assertEqual(list(self.summary), "backend lanes threads ticks bodies manifolds median_ms step_ms bytes hash".split())
        self.assertGreater(self.summary["step_ms"], self.summary["median_ms"])
        self.assertEqual([self.summary[key] for key in ("ticks", "bodies", "manifolds")], [120, 2, 1])
        self.assertAlmostEqual(frames[-1]["bodies"][1]["position"][0], 3**2 / (2 * 0.6 * 10), delta=0.03)
        self.assertEqual(self.frames(SAMPLES / "crate.json"), [])

    def test_a_resting_contact_points_from_a_to_b_and_carries_the_weight(self):
        for d in (2, 3):
            [frame] = self.frames(self.save(d, [floor(d), box(d, "it", 0, 0.5, mass=3)], ticks=60), "--every=60")
            [contact] = frame["contacts"]
            self.assertEqual((contact["a"], contact["b"]), ("floor", "it"))
            self.assertLess(math.dist(contact["normal"], [0, 1, 0][:d]), 1e-4)
            self.assertAlmostEqual(contact["normal_impulse"], 3 * 10 / 60, delta=0.002)
            self.assertEqual(set(frame["bodies"][1]),
                             {"name", "position", "angle" if d == 2 else "rotation", "velocity", "spin", "asleep"})

    def test_events_add_up_between_frames_and_a_removed_body_is_left_out(self):
        scene = self.save(2, [floor(2), box(2, "it", 0, 0.6)], actions=[{"tick": 30, "body": "it", "remove": True}])
        first, second = self.frames(scene, "--ticks", 120, "--every", 60)
        self.assertEqual(first["events"], [{"kind": kind, "a": "floor", "b": "it"} for kind in ("begin", "end")])
        self.assertEqual(second["events"], [])
        self.assertEqual([body["name"] for body in first["bodies"]], ["floor"])

    def test_a_sleeping_contact_is_listed_and_a_filtered_one_is_not(self):
        bodies = [floor(2), box(2, "it", 0, 0.5), box(2, "filtered", 0, 0.5, type="static", mask=0)]
        [frame] = self.frames(self.save(2, bodies, sleep=True, ticks=90), "--every", 90)
        self.assertTrue(frame["bodies"][1]["asleep"])
        self.assertEqual([(contact["a"], contact["b"]) for contact in frame["contacts"]], [("floor", "it")])

    def test_an_angle_keeps_its_whole_turns(self):
        for spin in (7, -250):
            scene = self.save(2, [box(2, "it", 0, 0, angle=20, spin=spin)], gravity=[0, 0], ticks=120)
            [frame] = self.frames(scene, "--every", 120)
            self.assertAlmostEqual(frame["bodies"][0]["angle"], 20 + 2 * spin, delta=0.01)

    def test_actions_apply_by_tick_and_then_in_file_order(self):
        actions = [{"tick": 2, "body": "it", "velocity": [60, 0]}, {"tick": 2, "body": "it", "velocity": [120, 0]},
                   {"tick": 0, "body": "it", "position": [5, 0]}, {"tick": 3, "dt": 0}]
        scene = self.save(2, [box(2, "it", 0, 0)], gravity=[0, 0], ticks=4, actions=actions)
        self.assertEqual([round(f["bodies"][0]["position"][0], 4) for f in self.frames(scene, "--every", 1)], [5, 5, 7, 7])

    def test_a_static_body_has_no_velocity(self):
        scene = self.save(2, [box(2, "it", 0, 0, type="static", velocity=[1, 0], spin=1)], ticks=3,
                          actions=[{"tick": 1, "body": "it", "velocity": [2, 0]}])
        body = self.frames(scene, "--every", 3)[0]["bodies"][0]
        self.assertEqual((body["position"], body["velocity"], body["spin"]), ([0, 0], [0, 0], 0))

    def test_any_name_and_number_comes_back_as_it_went_in(self):
        name, x, speed = 'é"\\\n</script>\u2028\x85📦', 10000.123456789012, struct.unpack("f", struct.pack("f", 1 / 3))[0]
        scene = self.save(2, [box(2, name, x, 0, velocity=[speed, 0])], dt=0, ticks=1)
        body = self.frames(scene, "--every", 1)[0]["bodies"][0]
        self.assertEqual((body["name"], body["position"][0]), (name, x))
        self.assertEqual(struct.pack("f", body["velocity"][0]), struct.pack("f", speed))

    def test_the_hash_follows_the_motion_but_not_threads_or_reports(self):
        def hash_with(*options):
            self.frames("tumbler2d", "--ticks", 20, *options)
            return self.summary["hash"]

        plain = hash_with()
        self.assertEqual(hash_with("--threads", 3), plain)
        self.assertEqual(self.summary["threads"], 3)
        self.assertEqual(hash_with("--every", 10, "--html", "out.html", "--backend", "scalar"), plain)
        self.assertEqual((self.summary["backend"], self.summary["lanes"]), ("scalar", 1))
        self.assertNotEqual(hash_with("--substeps", 2), plain)

    def test_an_empty_scene_and_a_run_of_no_ticks_have_a_summary(self):
        self.frames(self.save(3, []), "--every", 300)
        self.assertEqual((self.summary["bodies"], self.summary["ticks"]), (0, 600))
        self.frames("tray2d", "--ticks", 0)
        self.assertEqual((self.summary["bodies"], self.summary["ticks"]), (2002, 0))

    def test_every_sample_and_fixture_runs(self):
        for path in [*SAMPLES.glob("*.json"), *HERE.glob("fixtures/*.json")]:
            self.frames(path)
            self.assertEqual(self.summary["ticks"], json.loads(path.read_bytes())["ticks"])


class Commands(CommandTest):
    def first_words(self, *arguments):
        return [line.split()[0] for line in self.abut(*arguments).stdout.splitlines()]

    def test_scenes_lists_the_built_in_scenes(self):
        families = ("pyramid", "field", "tumbler", "rain", "tray")
        in_both = [f"{family}{d}d" for family in families for d in (2, 3)]
        in_one = ["logs3d", "finelogs3d", "rocks3d", "mixer2d", "shards2d", "level3d"]
        jointed = ["net2d", "net3d", "ragdolls2d", "ragdolls3d"]
        self.assertEqual(self.first_words("scenes"), in_both + in_one + jointed)

    def test_compare_has_a_row_for_each_backend(self):
        backends = self.first_words("backends")
        header, *rows, last_line = self.abut("compare", SAMPLES / "bowling.json").stdout.splitlines()
        self.assertEqual([row.split()[0] for row in rows], backends)
        self.assertEqual((backends[0], rows[0].split()[3], last_line), ("scalar", "1.00x", "The hashes agree."))

    def test_help_version_and_the_summary_are_for_people(self):
        self.assertIn("abut run pyramid2d", self.abut("--help").stdout)
        self.assertRegex(self.abut("--version").stdout, r"^abut \d+\.\d+\.\d+\n$")
        done = self.abut("run", "-", input=(SAMPLES / "crate.json").read_text())
        for label in ("back end", "manifolds", "lane fill", "match rate", "collide", "solve"):
            self.assertIn(label, done.stdout)
        self.assertEqual(done.stderr, "")

    def test_a_long_run_shows_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        with subprocess.Popen([ABUT, "run", SAMPLES / "crate.json", "--ticks", "1e9"], stderr=terminal) as run:
            os.close(terminal)
            shown = os.read(screen, 200)
            run.kill()
        os.close(screen)
        self.assertRegex(shown, rb"^\r\[#* *\] tick \d+ of 1000000000")


class Errors(CommandTest):
    def refusal(self, *arguments, status=2):
        done = self.abut(*arguments, status=status)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
        return done.stderr

    def test_bad_arguments_exit_2_with_one_message(self):
        for arguments, expected in {
            "": "give a command",
            "rn tray2d": 'did you mean "run"',
            "run": "give a scene",
            "run pyramd2d": 'did you mean "pyramid2d"',
            "run missing.json": "no file",
            "run .": "cannot read",
            "run tray2d tray3d": "one scene",
            "run tray2d --tick 5": 'did you mean "--ticks"',
            "run tray2d --ticks": "needs a value",
            "run tray2d --html --json": "needs a value",
            "run tray2d --ticks -1": "whole number",
            "run tray2d --ticks 5x": "whole number",
            "run tray2d --every 0": "from 1",
            "run tray2d --substeps 257": "to 256",
            "run tray2d --threads 65": "to 64",
            "run tray2d --backend scaler": 'did you mean "scalar"',
            "run tray2d --html no/folder.html": "cannot write no/folder.html",
            "run tray2d --from 5": "needs --html",
            "run tray2d --html out.html --from 601": "after the last tick",
            "compare tray2d --backend scalar": "option of abut run",
            "scenes all": "no arguments",
        }.items():
            with self.subTest(arguments):
                self.assertIn(expected, self.refusal(*arguments.split()))

    def test_a_bad_file_exits_2_and_leaves_an_old_page_alone(self):
        page = self.folder / "out.html"
        page.write_text("old")
        for keys, key in (({"mass": -1}, "mass"), ({"shapes": [{"hull": [[0, 0], [1, 0], [2, 0]]}]}, "hull")):
            message = self.refusal("run", self.save(2, [box(2, "a\n" + "é" * 60, 0, 0, **keys)]), "--html", page)
            self.assertRegex(message, f'^abut: scene.json: body "a.éé.*"{key}"')
        self.assertEqual(page.read_text(), "old")

    def test_a_file_that_does_not_fit_in_memory_is_told_so(self):
        def run_within(megabytes):
            def limit():
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
            return subprocess.run([ABUT, "run", "scene.json"], cwd=self.folder, capture_output=True, text=True, preexec_fn=limit)

        self.save(2, [], ticks=0)
        if run_within(4).returncode != 0:
            self.skipTest("a sanitizer needs more memory than the limit")
        # The parser runs out among many small values, or inside one long one.
        for about in ([0] * 400000, "x" * 2200000):
            self.save(2, [], ticks=0, about=about)
            outcomes = {(done.returncode, done.stderr) for done in map(run_within, (4, 6, 8, 10, 12, 14, 64))}
            self.assertEqual(outcomes - {(1, "abut: out of memory\n")},
                             {(1, "abut: out of memory while reading the scene file\n"), (0, "")})

    def test_a_page_never_replaces_its_scene(self):
        self.assertIn("overwrite", self.refusal("run", self.save(2, []), "--html", "./scene.json"))
        self.abut("run", "scene.json")

    def test_a_body_that_leaves_the_librarys_range_fails_the_run(self):
        scene = self.save(2, [box(2, "comet", 1e12 - 1, 0, velocity=[1e6, 0])], gravity=[0, 0])
        self.assertRegex(self.refusal("run", scene, status=1), r'tick \d+ failed at body "comet".*position')

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_fails_the_run(self):
        self.assertIn("cannot write", self.refusal("run", SAMPLES / "crate.json", "--html", "/dev/full", status=1))
        with open("/dev/full", "w") as full:
            self.assertIn("cannot write", self.abut("run", SAMPLES / "crate.json", status=1, stdout=full).stderr)


if __name__ == "__main__":
    unittest.main()
