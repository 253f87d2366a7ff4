"""abut run --record, and abut replay."""

import json
import os
import subprocess
import unittest

from command import ABUT, HERE, SAMPLES, CommandTest, box, floor


class Replay(CommandTest):
    def record(self, source, *options):
        self.abut("run", source, "--record", "game.abut", *options)
        return self.folder / "game.abut"

    def summary(self, *arguments, **options):
        done = self.abut("replay", *arguments, "--json", **options)
        return json.loads(done.stdout)["summary"], done.stderr

    def test_every_sample_plays_to_the_same_bits_on_every_back_end(self):
        backends = [line.split()[0] for line in self.abut("backends").stdout.splitlines()]
        for index, sample in enumerate(sorted(SAMPLES.glob("*.json"))):
            with self.subTest(sample.name):
                backend = backends[index % len(backends)]
                summary, said = self.summary(self.record(sample, "--ticks", 40), "--backend", backend)
                self.assertEqual((summary["backend"], summary["ticks"], summary["end"], said), (backend, 40, "whole", ""))
                self.assertEqual((summary["differing_ticks"], summary["first_difference"]), (0, None))
                self.assertGreater(summary["scalar_median_ms"], 0)

    def test_a_recording_starts_at_any_tick_of_a_world_that_sleeps(self):
        for d in (2, 3):
            scene = self.save(d, [floor(d), box(d, "low", 0, 0.5), box(d, "late", 0, 9)], sleep=True, ticks=120)
            summary, _ = self.summary(self.record(scene, "--from", 50), "--threads", 2)
            self.assertEqual((summary["ticks"], summary["differing_ticks"]), (70, 0))
            self.assertEqual(self.summary("game.abut", "--ticks", 5)[0]["ticks"], 5)

    def test_the_text_compares_with_scalar_and_a_pipe_will_do(self):
        with self.record(SAMPLES / "crate.json", "--ticks", 10).open("rb") as recording:
            text = self.abut("replay", "-", stdin=recording).stdout
        self.assertIn("same bits   in 10 of 10 ticks", text)
        self.assertEqual("times as fast" in text, "back end    scalar" not in text)

    def test_a_cut_file_plays_as_far_as_it_goes_and_a_damaged_one_exits_2(self):
        path = self.record(SAMPLES / "crate.json", "--ticks", 40)
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) * 3 // 4])
        cut, said = self.summary(path)
        self.assertEqual((cut["end"], cut["differing_ticks"]), ("cut off", 0))
        self.assertIn(cut["ticks"], range(10, 31))
        self.assertIn("cut off", said)

        at = len(whole) * 3 // 4
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:])
        damaged, said = self.summary(path, status=2)
        self.assertEqual((damaged["end"], damaged["ticks"]), ("damaged", cut["ticks"]))
        self.assertIn("damaged after tick", said)

    def test_it_names_the_first_tick_and_body_that_differ(self):
        bodies = [floor(2), box(2, "still", 0, 0.5), box(2, "thrown", 5, 5)]
        scenes = [{"ticks": 20, "actions": [{"tick": 12, "body": "thrown", "velocity": [speed, 0]}]} for speed in (3, 5)]
        slow, fast = (self.record(self.save(2, bodies, **keys)).read_bytes() for keys in scenes)
        # A chunk's header starts with its length. The input of tick 13 is taken from the other run.
        at = 40
        while slow[at:at + 32] == fast[at:at + 32]:
            at += 32 + int.from_bytes(slow[at:at + 8], "little")
        end = at + 32 + int.from_bytes(slow[at:at + 8], "little")
        (self.folder / "game.abut").write_bytes(slow[:at] + fast[at:end] + slow[end:])
        summary, said = self.summary("game.abut", status=1)
        self.assertEqual((summary["first_difference"]["tick"], summary["first_difference"]["bodies"]), (13, 1))
        self.assertIn("tick 13 is the first that differs", said)

    def test_what_is_no_recording_is_refused_and_no_file_is_overwritten(self):
        (self.folder / "empty.abut").touch()
        scene = self.save(2, [floor(2)], ticks=2)
        recorded = self.record(scene).read_bytes()
        for arguments, expected in {
            "replay": "give a recording",
            "replay missing.abut": "cannot read",
            "replay .": "cannot read",
            "replay empty.abut": "empty",
            "replay scene.json": "not a recording",
            "replay game.abut --substeps 2": "option",
            "replay game.abut --html ./game.abut": "overwrite",
            "replay game.abut --html out.html --from 3": "only 2 can be played",
            "run scene.json --record ./scene.json": "overwrite",
            "run scene.json --record out --html out": "same file",
        }.items():
            with self.subTest(arguments):
                self.assertIn(expected, self.abut(*arguments.split(), status=2).stderr)
        self.assertEqual((self.folder / "game.abut").read_bytes(), recorded)
        self.abut("run", scene)

    def test_the_stored_recordings_make_a_page(self):
        for path in sorted((HERE.parent / "record/fixtures").glob("*.abut")):
            done = subprocess.run([ABUT, "replay", path, "--html", "out.html"], cwd=self.folder, capture_output=True)
            # A later version may give other bits.
            self.assertIn(done.returncode, (0, 1))
            self.assertIn("</html>", (self.folder / "out.html").read_text())
            (self.folder / "out.html").unlink()

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_fails_the_run(self):
        self.assertIn("cannot write", self.abut("run", SAMPLES / "crate.json", "--record", "/dev/full", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
