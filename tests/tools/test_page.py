"""The replay page, driven in headless Chromium as a person would."""

import itertools
import json
import math
import re
import sys
import time
import unittest

from browser import CHROMIUM, Browser
from command import SAMPLES, CommandTest, box, floor

SKIPPED = 77  # the exit status that meson knows
PHONES = [(320, 568), (360, 640), (412, 732)]


def setUpModule():
    PageTest.browser = Browser()
    unittest.addModuleCleanup(PageTest.browser.close)


def cielab(colour):
    r, g, b = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour]
    x, y, z = (0.4339 * r + 0.3762 * g + 0.1899 * b, 0.2126 * r + 0.7152 * g + 0.0722 * b, 0.0177 * r + 0.1095 * g + 0.8728 * b)
    return 116 * y ** (1 / 3) - 16, 500 * (x ** (1 / 3) - y ** (1 / 3)), 200 * (y ** (1 / 3) - z ** (1 / 3))


class PageTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.browser.resize(740, 520)
        self.page = self.folder / "out.html"

    def tearDown(self):
        self.assertEqual(self.browser.faults(), [])

    def show(self, source, *options):
        self.abut("run", source, "--html", self.page, *options)
        self.browser.open(self.page)
        self.assertFalse(self.browser.evaluate("document.querySelector('[role=alert]')?.textContent"))
        return self.browser

    def wait_until(self, is_done):
        deadline = time.monotonic() + 30
        while not is_done():
            self.assertLess(time.monotonic(), deadline)

    def show_resting_box(self, d, name="crate", x=0, **keys):
        ground = {**floor(d), "position": [x, -1, 0][:d]}
        return self.show(self.save(d, [ground, box(d, name, x, 0.5, mass=3)], ticks=60, **keys))

    def tick(self):
        return int(self.browser.text("tick").split()[1])

    def number_after(self, label, name):
        return float(re.search(label + r"\s*([-+.e\d]+)", self.browser.text(name))[1])


class Desktop(PageTest):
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
        page.click("view")
        page.press(" ")
        self.assertEqual({self.tick() for _ in range(5)}, {self.tick()})
        self.assertEqual((page.text("play"), page.text("notice")), ("Play", ""))

        # Space presses a button that has the focus.
        paused = self.tick()
        page.click("back")
        page.press(" ")
        self.assertEqual((self.tick(), page.text("play")), (paused - 2, "Play"))

        # A drag on a plot goes on outside it.
        page.drag(page.point("energy-plot"), x=-300, y=100)
        self.assertEqual(self.tick(), 0)

    def test_a_click_gives_a_bodys_state_and_contacts_even_10_km_out(self):
        for d in (2, 3):
            page = self.show_resting_box(d, x=10000.25)
            page.click("scrub", 0.999)
            page.click("view")
            self.assertRegex(page.text("inspector"), r"(?s)^crate\s+dynamic, at tick 60.*1 contact.*with floor")
            self.assertIn("awake because sleep is off", page.text("inspector"))
            self.assertAlmostEqual(self.number_after("position", "inspector"), 10000.25, delta=0.006)
            self.assertAlmostEqual(self.number_after("normal impulse", "inspector"), 3 * 10 / 60, delta=0.005)
            self.assertEqual(page.text("inspector").count("matched point"), 2 * (d - 1))

    def test_a_load_has_its_unit_and_is_also_a_force_over_its_own_ticks_length(self):
        page = self.show_resting_box(2, actions=[{"tick": 30, "dt": 0.01}, {"tick": 59, "dt": 0}])
        page.click("view")
        for across, milliseconds in ((0.4, 16.67), (0.9, 10)):
            page.click("scrub", across)
            self.assertIn(f"tick of {milliseconds} ms", page.text("facts"))
            self.assertRegex(page.text("inspector"), r"normal impulse\s+\S+ N·s\s+normal force\s+\S+ N\s")
            self.assertAlmostEqual(self.number_after("normal impulse", "inspector"), 0.03 * milliseconds, delta=0.005)
            self.assertAlmostEqual(self.number_after("normal force", "inspector"), 3 * 10, delta=0.3)
        page.click("scrub", 0.999)
        self.assertNotIn("force", page.text("inspector"))

        page = self.show_resting_box(2, length_unit=2)
        page.click("forward")
        page.click("view")
        self.assertIn("2 u = 1 m", page.text("facts"))
        self.assertRegex(page.text("inspector"), r"normal impulse\s+\S+ kg·u/s\s")

    def test_each_overlay_changes_the_picture_and_the_legend_counts_points(self):
        for d in (2, 3):
            page = self.show_resting_box(d, sleep=True)
            page.click("forward")
            page.click("show-matched")
            self.assertEqual(page.text("legend").split(), ["0", "matched", str(2 * (d - 1)), "new"])
            page.click("forward")
            self.assertEqual(page.text("legend").split(), [str(2 * (d - 1)), "matched", "0", "new"])
            page.click("show-matched")
            page.evaluate("document.getElementById('legend').style.display = 'none'")
            pictures = {page.screenshot("view")}
            for overlay in ("points", "normals", "impulses", "colours", "matched"):
                page.click(f"show-{overlay}")
                pictures.add(page.screenshot("view"))
                page.click(f"show-{overlay}")
            self.assertEqual(len(pictures), 6)
        # A difference of 2 is just visible. Dots are small, so they need much more.
        inks = [cielab(ink) for ink in page.evaluate("SOLVER_INKS")]
        self.assertEqual(len(inks), 34)
        self.assertGreater(min(math.dist(*two) for two in itertools.combinations(inks, 2)), 20)

    def test_a_body_changes_colour_when_it_sleeps(self):
        page = self.show_resting_box(2, sleep=True, gravity=[0, 0])
        page.click("show-sleep")
        awake = page.screenshot("view")
        page.click("forward")
        self.assertEqual(page.screenshot("view"), awake)
        page.click("scrub", 0.999)
        self.assertNotEqual(page.screenshot("view"), awake)

    def test_a_body_says_why_it_is_awake_and_what_woke_it(self):
        bodies = [floor(2), box(2, "crate", 0, 0.5), box(2, "lid", 0, 1.5), box(2, "<i>shot", -1.5, 0.5),
                  box(2, "belt", 10, 0.5, type="static", belt=[0.1, 0]), box(2, "parcel", 10, 1.5),
                  box(2, "lift", 20, 0.5, type="kinematic", velocity=[0, 0.01]), box(2, "rider", 20, 1.5),
                  box(2, "shelf", 30, 0.5, type="static"), box(2, "vase", 30, 1.5), box(2, "fan", 40, 3)]
        motor = {"kind": "hinge", "a": "floor", "b": "fan", "at": [40, 3], "motor": {"speed": 1, "force": 10}}
        actions = [{"tick": 60, "body": "<i>shot", "velocity": [8, 0]}, {"tick": 60, "body": "shelf", "remove": True},
                   {"tick": 66, "dt": 0}, {"tick": 70, "dt": 1 / 60}]
        scene = self.save(2, bodies, joints=[motor], actions=actions, sleep=True, ticks=72)
        names = [body["name"] for body in bodies]

        def told(name, tick):
            destination = json.dumps({"tick": tick, "bodies": [names.index(name)]})
            page.evaluate(f"panels.appendChild(link('', {destination})).click()")
            return " ".join(page.text("inspector").split())

        page = self.show(scene)
        self.assertIn("because it has been at rest for only 0.1 s. It has not slept", told("<i>shot", 6))
        self.assertNotIn("awake", told("lid", 60))
        self.assertIn("because it has a conveyor belt contact with belt.", told("parcel", 60))
        self.assertIn("because it touches or is tied to lift, which moves.", told("rider", 60))
        self.assertIn("because it is driven by the motor of joint 0.", told("fan", 60))
        self.assertIn("It woke in tick 61, when it was changed by the caller.", told("<i>shot", 61))
        self.assertRegex(told("lid", 72), r"when crate, in its island, was touched by <i>shot\.")
        # It has fallen for 8 ticks, and the world was paused for 4.
        self.assertIn("it moves at 1.33 m/s. It woke in tick 61, when shelf was removed", told("vase", 72))
        page = self.show(scene, "--every", 6)
        self.assertIn("It woke 5 ticks ago", told("vase", 66))

    def test_a_recording_shows_where_a_body_is_and_why_it_is_awake(self):
        for d in (2, 3):
            scene = self.save(d, [floor(d), box(d, "still", 3, 0.5), box(d, "falling", 0, 20)], sleep=True, ticks=60)
            self.abut("run", scene, "--record", "game.abut")
            self.abut("replay", "game.abut", "--html", self.page)
            self.browser.open(self.page)
            self.browser.evaluate("panels.appendChild(link('', {tick: 60, bodies: [2]})).click()")
            self.assertEqual(self.tick(), 60)
            self.assertIn("it moves at 10 m/s", " ".join(self.browser.text("inspector").split()))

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
            page.drag(page.point("view", 0.55), x=pixels, y=-70)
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

    def show_dent(self, tick, *options):
        """Two boxes rest on the floor, and one is put 0.2 into it for a single tick."""
        actions = [{"tick": tick - 1, "body": "dented", "position": [30, 0.3]},
                   {"tick": tick, "body": "dented", "position": [30, 0.5], "velocity": [0, 0]}]
        bodies = [floor(2), box(2, "other", 0, 0.5), box(2, "dented", 30, 0.5)]
        return self.show(self.save(2, bodies, ticks=4200, actions=actions), *options)

    def go_to_frame(self, frame):
        self.browser.evaluate(f"(scrub.value = {frame}, scrub.dispatchEvent(new Event('input')))")

    def test_each_tick_of_a_long_run_shows_its_own_overlap(self):
        printed = self.abut("run", SAMPLES / "bowling.json", "--ticks", 200, "--json", "--every", 1).stdout
        frames = {frame["tick"]: frame for frame in map(json.loads, printed.splitlines()[:-1])}
        page = self.show(SAMPLES / "bowling.json", "--ticks", 4200)
        for tick in range(190, 194):
            self.go_to_frame(tick)
            depth = max(0, *(-contact["separation"] for contact in frames[tick]["contacts"]))
            self.assertEqual((self.tick(), float(page.text("overlap-value"))), (tick, float(f"{depth:.3g}")))
        for peak in (191, 192):  # either tick of a sample
            page = self.show_dent(peak)
            for tick in range(peak - 1, peak + 3):
                self.go_to_frame(tick)
                self.assertAlmostEqual(float(page.text("overlap-value")), 0.2 * (tick == peak), delta=0.002)

    def test_the_deepest_pair_is_named_and_a_click_goes_to_it(self):
        page = self.show_dent(191)  # the first of a sample's two ticks
        self.assertEqual((page.text("deepest"), page.text("peak-remark")), ("nothing overlaps", ""))
        self.assertEqual(page.text("peak"), "0.2 at tick 191: floor and dented")
        page.click("peak")
        self.assertEqual((self.tick(), page.text("overlap-value").strip()), (191, "0.2"))
        self.assertEqual(page.text("deepest"), "floor and dented")
        self.assertRegex(page.text("inspector"), r"(?s)^dented.*with floor.*gap -0.2 m")
        page.click("close")
        page.click("view", down=0.4)
        self.assertRegex(page.text("inspector"), "^dented")

        page = self.show_dent(191, "--every", 100)
        self.assertEqual(page.text("peak"), "0.2 at tick 191: floor and dented")
        self.assertIn("--from 191", page.text("peak-remark"))

    def test_a_body_that_hides_the_deepest_pair_is_cut_away(self):
        screen = box(3, "screen", 0, 0, position=[0.9, 0.7, 1.65])  # on the line to the eye
        bodies = [box(3, "small", 0, 0, shapes=[{"ball": 0.4}]), box(3, "large", -0.7, 0), screen]
        page = self.show(self.save(3, bodies, ticks=1))
        page.click("peak")
        self.assertIn("hidden", page.text("legend"))
        for expected in ("small", "screen"):  # the first click ends the selection of the pair
            page.click("view", 0.52)
            self.assertEqual(page.text("inspector").split()[0], expected)

    def is_drawn_at(self, point):
        """Whether a click on this point of the plane z = 0 finds a body, when seen along z from far off."""
        place = self.browser.evaluate(f"""(() => {{
            const player = window.probe ??= new Player();
            if (!player.renderer) player.startDrawing();
            player.renderer.setBodies(player.recording.posesAt(0), () => [0, 0, 0]);
            Object.assign(player.camera, {{yaw: 0, pitch: 0, target: [{point[0]}, {point[1]}, 0], halfHeight: 20}});
            return player.renderer.pick(player.camera.canvas.clientWidth / 2, player.camera.canvas.clientHeight / 2, 0);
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

    def test_a_click_near_a_chain_selects_it(self):
        road = box(2, "road", 0, 0, type="static", shapes=[{"chain": [[-5, 0], [5, 0]]}])
        page = self.show(self.save(2, [road], ticks=0))
        middle = page.point("view")
        for down, is_hit in ((6, True), (30, False), (-6, True)):
            page.drag({**middle, "y": middle["y"] + down})
            self.assertEqual(page.text("inspector").startswith("road"), is_hit)

    def test_a_failed_run_says_why(self):
        scene = self.save(2, [box(2, "<b>comet", 1e12 - 1e5, 0, velocity=[1e6, 0])], gravity=[0, 0])
        for options in ([], ["--from", 500]):
            message = self.abut("run", scene, "--html", self.page, *options, status=1).stderr
            self.assertRegex(message, r'^abut: tick \d+ failed at body "<b>comet".*position')
            self.browser.open(self.page)
            self.assertIn(message.removeprefix("abut: t").strip(), self.browser.text("alert"))

    def test_a_file_that_is_cut_short_says_so_and_plays_as_far_as_it_goes(self):
        self.abut("run", self.save(2, [box(2, "it", 0, 0)], ticks=60), "--html", self.page)
        whole = self.page.read_bytes()
        poses = whole.index(b'class="poses" data-tick="31"')
        cuts = {whole.index(b"class Player"): None, whole.index(b'id="run"') + 30: None,
                whole.index(b"</script>", poses) - 3: 30, whole.index(b'id="outcome"') + 30: 60}
        for length, last in cuts.items():
            self.page.write_bytes(whole[:length])
            self.browser.open(self.page)
            self.assertIn("cut short", self.browser.text("alert"))
            if last:
                self.browser.click("scrub", 0.999)
                self.assertEqual((self.tick(), self.browser.text("notice")), (last, ""))
                self.assertIn(f"ends at tick {last} of 60", self.browser.text("alert"))

    def test_the_loss_of_webgl_is_told_and_the_picture_comes_back(self):
        page = self.show_resting_box(3)
        page.click("forward")
        page.click("show-points")
        page.evaluate("document.getElementById('legend').style.visibility = 'hidden'")
        picture = page.screenshot("view")
        page.evaluate("(window.fate = view.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()")
        self.wait_until(lambda: "WebGL" in page.text("alert"))
        page.click("view")
        page.click("forward")
        self.assertEqual(self.tick(), 2)
        page.click("back")
        page.evaluate("fate.restoreContext()")
        # For the same calls, the emulated GPU does not always shade edges alike. A missing dot differs far more.
        self.wait_until(lambda: page.text("alert") == "" and page.difference(page.screenshot("view"), picture) < 48)
        page.click("show-points")
        self.assertGreater(page.difference(page.screenshot("view"), picture), 150)

    def test_without_webgl_the_page_says_so_and_the_rest_works(self):
        refuse = """const get = HTMLCanvasElement.prototype.getContext;
            HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? get.call(this, kind) : null; }"""
        script = self.browser.call("Page.addScriptToEvaluateOnNewDocument", source=refuse)
        self.addCleanup(self.browser.call, "Page.removeScriptToEvaluateOnNewDocument", **script)
        self.abut("run", self.save(2, [floor(2), box(2, "it", 0, 0.3)], ticks=5), "--html", self.page)
        self.browser.open(self.page)
        self.assertIn("needs WebGL 2", self.browser.text("alert"))
        self.browser.click("peak")
        self.assertRegex(self.browser.text("inspector"), r"(?s)^it.*with floor")

    def test_names_stay_text(self):
        name = '</script><!--<img src=x onerror="window.broken=1">&amp;é'
        page = self.show_resting_box(2, name)
        page.click("view")
        self.assertEqual(page.text("inspector").splitlines()[0], name)
        self.assertTrue(page.text("peak").endswith(f"floor and {name}"))
        self.assertEqual(page.evaluate("[document.images.length, 'broken' in window]"), [0, False])
        (self.folder / "scene.json").rename(self.folder / "<img src=x>.json")
        self.assertEqual(self.show("<img src=x>.json").text("title"), "<img src=x>.json")
        self.assertEqual(page.evaluate("[document.images.length, 'broken' in window]"), [0, False])

    def test_a_large_run_is_thinned_and_says_so_and_a_short_span_is_whole(self):
        page = self.show("field2d", "--ticks", 80)
        self.assertLess(self.page.stat().st_size, 50e6)
        self.assertRegex(page.text("notice"), r"one frame every 2 ticks\. Contacts are thinned")
        page = self.show("pyramid2d", "--ticks", 12, "--from", 8)
        self.assertEqual((self.tick(), page.text("notice")), (8, ""))


class Phone(PageTest):
    """With real touches, which the browser may take for a scroll or for its Back gesture."""

    def on_each_phone(self, ticks):
        self.abut("run", self.save(2, [floor(2), box(2, "crate", 0, 0.5)], ticks=ticks), "--html", self.page)
        for width, height in PHONES:
            self.browser.resize(width, height, phone=True)
            self.browser.open(self.page)
            yield self.browser, width

    def test_a_finger_scrubs_with_the_slider(self):
        for page, width in self.on_each_phone(ticks=1000):
            slider = page.area("scrub")
            page.swipe({**page.point("scrub"), "x": slider["x"] + 8}, x=0.75 * (slider["width"] - 16))
            with self.subTest(width):
                self.assertAlmostEqual(self.tick(), 750, delta=20)
                self.assertGreater(slider["width"], 0.8 * width)
                self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), width)
                for name in ("back", "play", "forward", "tick", "speed", "show-points", "fit"):
                    self.assertTrue(page.is_in_sight(f"#{name}"), name)

    def test_a_tap_on_a_body_brings_its_state_into_sight(self):
        for page, width in self.on_each_phone(ticks=1):
            page.tap(page.point("view"))
            with self.subTest(width):
                self.wait_until(lambda: page.text("inspector").startswith("crate"))
                self.assertTrue(page.is_in_sight("#inspector h2") and page.is_in_sight("#inspector td"))

    def test_on_a_plot_a_sideways_drag_scrubs_a_tap_seeks_and_a_scroll_does_neither(self):
        for page, width in self.on_each_phone(ticks=1000):
            plot = page.area("energy-plot")
            with self.subTest("sideways", width=width):
                page.swipe(page.point("energy-plot", 0.1), x=0.8 * plot["width"], y=12)
                self.assertEqual(page.evaluate("location.href"), self.page.as_uri())
                self.assertAlmostEqual(self.tick(), 900, delta=10)
                page.swipe(page.point("energy-plot", 0.8), x=-0.6 * plot["width"])
                self.assertAlmostEqual(self.tick(), 200, delta=10)
            with self.subTest("tap", width=width):
                page.tap(page.point("energy-plot", 0.4))
                self.assertAlmostEqual(self.tick(), 400, delta=10)
            with self.subTest("scroll", width=width):
                before = self.tick()
                page.swipe(page.point("energy-plot", 0.7), x=15, y=-90)
                self.assertEqual(self.tick(), before)
                self.wait_until(lambda: page.area("energy-plot")["y"] < plot["y"] - 30)


if __name__ == "__main__":
    if not CHROMIUM:
        print("Skipped: the page test needs chromium on the PATH.")
        sys.exit(SKIPPED)
    unittest.main()
