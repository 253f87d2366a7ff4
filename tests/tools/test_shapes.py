"""Each kind of shape and the keys of a body, judged by how they move in the command's output."""

import json
import math
import unittest

from command import CommandTest, box, floor


def ball(name, position, radius=0.25, **keys):
    return {"name": name, "position": position, "shapes": [{"ball": radius}], **keys}


def scenery(*shapes):
    return {"name": "scenery", "type": "static", "shapes": shapes}


def axial(kind, start, end, radius, **keys):
    return {kind: {"from": start, "to": end, "radius": radius}, **keys}


class ShapeTest(CommandTest):
    def end(self, dimension, bodies, ticks, **keys):
        """The bodies of the last frame, by name."""
        done = self.abut("run", self.save(dimension, bodies, ticks=ticks, **keys), "--json", "--every", ticks)
        self.frame, self.stderr = json.loads(done.stdout.splitlines()[0]), done.stderr
        return {body["name"]: body for body in self.frame["bodies"]}


class Shapes(ShapeTest):
    def check_rest(self, d, shape, height, mass):
        """At density 1, so the floor's impulse gives the shape's volume."""
        with self.subTest(shape):
            end = self.end(d, [floor(d), {"name": "it", "position": [0, height + 0.05, 0][:d], "shapes": [shape]}], 90)
            self.assertAlmostEqual(end["it"]["position"][1], height, delta=0.002)
            self.assertAlmostEqual(self.frame["contacts"][0]["normal_impulse"] / (10 / 60), mass, delta=0.003 * mass)

    def test_a_rounded_shape_rests_on_its_skin_and_weighs_what_steiners_formula_gives(self):
        square = [[x, y] for x in (-0.5, 0.5) for y in (-0.5, 0.5)]
        cube = [[*corner, z] for corner in square for z in (-0.5, 0.5)]
        for shape in ({"box": [0.5, 0.5]}, {"hull": square}):
            self.check_rest(2, {**shape, "rounding": 0.2}, 0.7, 1 + 4 * 0.2 + math.pi * 0.2**2)
        for shape in ({"box": [0.5, 0.5, 0.5]}, {"hull": cube}):
            self.check_rest(3, {**shape, "rounding": 0.2}, 0.7, 1 + 6 * 0.2 + 3 * math.pi * 0.2**2 + 4 / 3 * math.pi * 0.2**3)
        self.check_rest(3, {"ball": 0.5, "rounding": 0.5}, 1, 4 / 3 * math.pi)

    def test_a_cylinder_and_a_cone_stand_with_their_offset(self):
        self.check_rest(3, axial("cylinder", [0, 0, 0], [0, 1, 0], 0.5, offset=[0, -0.3, 0]), 0.3, math.pi / 4)
        self.check_rest(3, axial("cylinder", [0, 0, -1], [0, 0, 1], 0.5), 0.5, math.pi / 2)
        self.check_rest(3, axial("cone", [0, 0, 0], [0, 1, 0], 0.5, offset=[2, -0.3, 0]), 0.3, math.pi / 12)

    def test_a_hull_of_too_many_corners_is_simplified_with_one_note(self):
        def disc(name, x, radius, corners):
            turns = [2 * math.pi * i / corners for i in range(corners)]
            return box(2, name, x, radius, shapes=[{"hull": [[radius * math.cos(t), radius * math.sin(t)] for t in turns]}])

        self.end(2, [disc("exact", 0, 1, 8)], 1)
        self.assertEqual(self.stderr, "")
        self.end(2, [disc("small", 0, 1, 64), disc("large", 9, 2, 64), disc("twin", 18, 1, 64)], 1)
        self.assertRegex(self.stderr, r'^abut: scene.json: body "large", shapes\[0\], "hull": .* simplified to 8, .* of 2 .*\n$')
        # The nearest octagon is the regular one.
        error = float(self.stderr.split("up to ")[1].split()[0])
        self.assertAlmostEqual(error, 2 * (1 - math.cos(math.pi / 8)), delta=0.002)
        self.assertEqual(self.abut("compare", "scene.json").stderr.count("simplified to"), 1)

    def test_a_height_field_has_rows_along_x_an_offset_and_holes(self):
        rows = [[0, 0, 1, 1, 1], [0, 0, 1, 1, None], [2, 2, 2, 2, 2], [2, 2, 2, 2, 2]]
        field = scenery({"heights": {"cell": 3, "rows": rows}, "offset": [10, 5, 20]})
        places = {"low": (1.5, 1.5), "along x": (7.5, 1.5), "along z": (1.5, 7.5), "hole": (11, 2)}
        end = self.end(3, [field, *(ball(name, [10 + x, 8, 20 + z]) for name, (x, z) in places.items())], 120)
        for name, height in (("low", 0), ("along x", 1), ("along z", 2)):
            self.assertAlmostEqual(end[name]["position"][1], 5 + height + 0.25, delta=0.002)
        self.assertAlmostEqual(end["hole"]["velocity"][1], -20, delta=0.001)

    def test_only_a_two_sided_mesh_stops_what_comes_from_behind(self):
        for two_sided, height in ((False, 4), (True, -0.25)):
            sheet = {"vertices": [[-5, 0, -5], [0, 0, 5], [5, 0, -5]], "triangles": [[0, 1, 2]], "two_sided": two_sided}
            end = self.end(3, [scenery({"mesh": sheet}), ball("it", [0, -1, 0], velocity=[0, 5, 0])], 60, gravity=0)
            self.assertAlmostEqual(end["it"]["position"][1], height, delta=0.01)

    def test_each_part_that_touches_has_its_own_contact_and_event(self):
        feet = [{"ball": 0.25, "offset": [x, 0]} for x in (-1, 1)]
        self.end(2, [scenery({"chain": [[-4, 0], [0, 0], [4, 0]]}), box(2, "it", 0, 0.3, shapes=feet, mass=6)], 60)
        self.assertEqual(self.frame["events"], [{"kind": "begin", "a": "scenery", "b": "it"}] * 2)
        self.assertEqual([round(contact["normal_impulse"], 2) for contact in self.frame["contacts"]], [0.5, 0.5])


class BodyKeys(ShapeTest):
    def test_a_sensor_reports_dynamic_and_kinematic_bodies_and_pushes_nothing(self):
        for kind in ("dynamic", "kinematic"):
            bodies = [box(2, "gate", 0, 0, type="static", sensor=True), ball("it", [-2, 0], type=kind, velocity=[4, 0])]
            self.end(2, bodies, 30, gravity=0)
            self.assertEqual([contact["sensor"] for contact in self.frame["contacts"]], [True])
            self.assertEqual(self.end(2, bodies, 60, gravity=0)["it"]["velocity"], [4, 0])
            self.assertEqual(self.frame["events"],
                             [{"kind": event, "a": "gate", "b": "it", "sensor": True} for event in ("begin", "end")])

    def test_a_slow_impact_bounces_only_under_a_lower_threshold(self):
        for keys, speed in (({}, 0), ({"restitution_threshold": 0.1}, 0.25)):
            end = self.end(2, [floor(2), ball("it", [0, 0.3], velocity=[0, -0.5], restitution=0.5, **keys)], 30, gravity=0)
            self.assertAlmostEqual(end["it"]["velocity"][1], speed, delta=0.005)

    def test_locks_hold_their_own_axes(self):
        for locks in (["y", "turn_x"], 2 + 8):
            it = self.end(3, [ball("it", [0, 0, 0], velocity=[1, 2, 3], spin=[4, 5, 6], locks=locks)], 1)["it"]
            self.assertEqual((it["velocity"], it["spin"]), ([1, 0, 3], [0, 5, 6]))

    def test_a_ball_rolls_downhill_as_its_inertia_says(self):
        for d, inertia, moment in ((2, 0.25, 0.25), (3, [0.1, 0.1, 0.25], 0.25), (3, [[1, 0, 0], [0, 1, 0], [0, 0, 0.5]], 0.5)):
            it = ball("it", [0, 0.5, 0][:d], 0.5, mass=1, inertia=inertia)
            end = self.end(d, [floor(d), it], 60, gravity=[2, -10, 0][:d])
            self.assertAlmostEqual(end["it"]["velocity"][0], 2 / (1 + moment / 0.5**2), delta=0.01)


if __name__ == "__main__":
    unittest.main()
