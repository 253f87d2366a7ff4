"""The replay page, driven in headless Chromium as a person would."""

import re
import sys
import unittest

from browser import CHROMIUM, Browser
from command import CommandTest, box, floor

SKIPPED = 77  # the exit status that meson knows


class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.faults(), [])

    def show(self, source, *options):
        self.abut("run", source, "--html", "out.html", *options)
        self.browser.open(self.folder / "out.html")
        return self.browser

    def show_resting_box(self, d, name="crate", x=0, **keys):
        ground = {**floor(d), "position": [x, -1, 0][:d]}
        return self.show(self.save(d, [ground, box(d, name, x, 0.5, mass=3)], ticks=60, **keys))

    def tick(self):
        return int(self.browser.text("tick").split()[1])

    def number_after(self, label, name):
        return float(re.search(label + r"\s*([-+.e\d]+)", self.browser.text(name))[1])

    def test_it_steps_scrubs_plays_and_pauses(self):
        page = self.show(self.save(2, [box(2, "it", 0, 0)], ticks=3000))
        page.click("forward")
        page.press("ArrowRight")
        page.press("ArrowRight")
        page.click("back")
        self.assertEqual(self.tick(), 2)
        page.click("scrub")
        middle = self.tick()
        self.assertAlmostEqual(middle, 1500, delta=30)
        page.click("play")
        while self.tick() < middle + 5:
            self.assertEqual(page.text("play"), "Pause")
        page.press(" ")
        self.assertEqual({self.tick() for _ in range(5)}, {self.tick()})
        self.assertEqual((page.text("play"), page.text("notice")), ("Play", ""))

    def test_a_click_gives_a_bodys_state_and_contacts_even_10_km_out(self):
        for d in (2, 3):
            page = self.show_resting_box(d, x=10000.25)
            page.click("scrub", 0.999)
            page.click("view")
            self.assertRegex(page.text("inspector"), r"(?s)^crate\s+dynamic, at tick 60.*1 contact.*with floor")
            self.assertAlmostEqual(self.number_after("position", "inspector"), 10000.25, delta=0.006)
            self.assertAlmostEqual(self.number_after("normal impulse", "inspector"), 3 * 10 / 60, delta=0.005)
            self.assertEqual(page.text("inspector").count("matched point"), 2 * (d - 1))

    def test_each_overlay_changes_the_picture_and_the_legend_counts_points(self):
        for d in (2, 3):
            page = self.show_resting_box(d, sleep=True)
            page.click("forward")
            page.click("show-matched")
            self.assertEqual(page.text("legend").split(), ["0", "matched", str(2 * (d - 1)), "new"])
            page.click("forward")
            self.assertEqual(page.text("legend").split(), [str(2 * (d - 1)), "matched", "0", "new"])
            page.click("show-matched")
            page.evaluate("document.getElementById('legend').hidden = true")
            pictures = {page.screenshot("view")}
            for overlay in ("points", "normals", "impulses", "colours", "matched"):
                page.click(f"show-{overlay}")
                pictures.add(page.screenshot("view"))
                page.click(f"show-{overlay}")
            self.assertEqual(len(pictures), 6)

    def test_a_body_changes_colour_when_it_sleeps(self):
        page = self.show_resting_box(2, sleep=True, gravity=[0, 0])
        page.click("show-sleep")
        awake = page.screenshot("view")
        page.click("forward")
        self.assertEqual(page.screenshot("view"), awake)
        page.click("scrub", 0.999)
        self.assertNotEqual(page.screenshot("view"), awake)

    def test_the_view_zooms_pans_and_orbits(self):
        def is_box_at(across):
            page.click("view", across)
            return page.text("inspector").startswith("it")

        page = self.show(self.save(2, [box(2, "it", 0, 0)], ticks=0))
        self.assertTrue(is_box_at(0.7))
        page.scroll(page.point("view"), 1000)
        self.assertEqual((is_box_at(0.7), is_box_at(0.5)), (False, True))
        page.drag(page.point("view"), x=page.point("view", 0.2)["x"])
        self.assertEqual((is_box_at(0.7), is_box_at(0.5)), (True, False))
        page.click("fit")
        self.assertTrue(is_box_at(0.5))

        # From either end of a row, the near box hides the far one.
        for pixels, near in ((-214, "east"), (414, "west")):
            page = self.show(self.save(3, [box(3, "west", -0.6, 0), box(3, "east", 0.6, 0)], ticks=0))
            page.drag(page.point("view", 0.35), x=pixels, y=-70)
            page.click("view")
            self.assertEqual(page.text("inspector").split()[0], near)

    def test_the_plots_give_the_energy_of_a_fall_and_the_depth_of_an_overlap(self):
        page = self.show(self.save(3, [box(3, "it", 0, 0, mass=6, spin=[0, 4, 0])], ticks=60))
        page.click("energy-plot", 0.999)
        spinning = 1 * 4**2 / 2
        self.assertAlmostEqual(self.number_after("kinetic", "energy-value"), spinning + 6 * 10**2 / 2, delta=1)
        self.assertAlmostEqual(self.number_after("total", "energy-value"), spinning, delta=1.5)
        self.assertGreater(float(page.text("time-value")), 0)
        page = self.show(self.save(2, [floor(2), box(2, "it", 0, 0.3)], ticks=5))
        page.click("forward")
        self.assertAlmostEqual(float(page.text("overlap-value")), 0.2, delta=0.001)

    def is_drawn_at(self, point):
        """Whether a click on this point of the plane z = 0 finds a body, when seen along z from far off."""
        place = self.browser.evaluate(f"""(() => {{
            const player = window.probe ??= new Player();
            player.renderer.setBodies(player.recording.posesAt(0), () => [0, 0, 0]);
            Object.assign(player.camera, {{yaw: 0, pitch: 0, target: [{point[0]}, {point[1]}, 0], halfHeight: 20}});
            return player.renderer.pick(player.camera.canvas.clientWidth / 2, player.camera.canvas.clientHeight / 2);
        }})()""")
        return place is not None

    def test_each_shape_is_drawn_inside_its_outline_and_nowhere_else(self):
        upright = {"from": [0, -4, 0], "to": [0, 4, 0], "radius": 3}
        cases = [
            (2, {"box": [3, 3], "rounding": 2}, [(4.7, 0), (4.2, 4.2)], [(4.7, 4.7), (5.3, 0)]),
            (3, {"box": [3, 3, 3], "rounding": 2}, [(4.7, 0), (0, 4.7), (4.2, 4.2), (3.4, 3.4)], [(4.7, 4.7), (5.3, 0)]),
            (3, {"cylinder": upright}, [(2.7, 3.7)], [(3.3, 0), (0, 4.3)]),
            (3, {"cylinder": upright, "rounding": 2}, [(4.7, 0), (4.2, 5.2)], [(4.7, 5.7)]),
            (3, {"cone": upright}, [(2.5, -3.7), (0, 3)], [(2, 2)]),
            (3, {"cone": upright, "rounding": 2}, [(0, 5.7), (4.6, -4)], [(0, 6.3), (4, 2)]),
        ]
        for d, shape, inside, outside in cases:
            with self.subTest(shape):
                self.show(self.save(d, [box(d, "it", 0, 0, shapes=[shape])], ticks=0))
                self.assertEqual([point for point in inside + outside if self.is_drawn_at(point)], inside)

    def test_a_height_field_is_drawn_without_the_triangles_at_its_holes(self):
        field = {"heights": {"cell": 4, "rows": [[0, 0, None], [0, 0, 0]]}, "offset": [-4, 0, 0]}
        # Turned so that it faces the viewer, with its rows going down.
        self.show(self.save(3, [box(3, "it", 0, 0, type="static", rotation=[1, 0, 0, 1], shapes=[field])], ticks=0))
        points = [(-3, -3), (-1, -1), (1, -3), (3, -1), (-5, -1)]
        self.assertEqual([self.is_drawn_at(point) for point in points], [True, True, True, False, False])

    def test_a_click_goes_through_a_sensor_and_lists_the_shapes_behind_it(self):
        gate = box(3, "gate", 0, 0, type="static", sensor=True, shapes=[{"ball": 1.2}])
        shapes = [{"box": [0.5] * 3}, *({"ball": 0.1, "offset": [x, 0, 0]} for x in (-0.5, 0.5))]
        page = self.show(self.save(3, [gate, box(3, "it", 0, 0, shapes=shapes)], ticks=0))
        page.click("view")
        self.assertRegex(page.text("inspector"), r"(?s)^it.*shapes\s+box, 2 × ball")

    def test_names_stay_text(self):
        name = '</script><!--<img src=x onerror="window.broken=1">&amp;é'
        page = self.show_resting_box(2, name)
        page.click("view")
        self.assertEqual(page.text("inspector").splitlines()[0], name)
        (self.folder / "scene.json").rename(self.folder / "<img src=x>.json")
        self.assertEqual(self.show("<img src=x>.json").text("title"), "<img src=x>.json")
        self.assertEqual(page.evaluate("[document.images.length, 'broken' in window]"), [0, False])

    def test_a_large_run_is_thinned_and_says_so_and_a_short_span_is_whole(self):
        page = self.show("field2d", "--ticks", 80)
        self.assertLess((self.folder / "out.html").stat().st_size, 50e6)
        self.assertRegex(page.text("notice"), r"one frame every 2 ticks\. Contacts are thinned")
        page = self.show("pyramid2d", "--ticks", 12, "--from", 8)
        self.assertEqual((self.tick(), page.text("notice")), (8, ""))


if __name__ == "__main__":
    if not CHROMIUM:
        print("Skipped: the page test needs chromium on the PATH.")
        sys.exit(SKIPPED)
    unittest.main()
