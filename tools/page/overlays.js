// What is drawn over the bodies, the colours of both, and the legend that explains them.
"use strict";

/** @typedef {"points" | "normals" | "impulses" | "colours" | "matched" | "sleep" | "glass"} Overlay */
/** @typedef {{id: number, partner?: number}} Choice the selected body, and the other one of a selected pair */
/** @typedef {{lines: number[], dots: number[]}} Marks a position and a colour for each vertex */

/** @type {Overlay[]} */
const CONTACT_OVERLAYS = ["points", "normals", "impulses", "colours", "matched"];
/** @type {Overlay[]} */
const OVERLAYS = [...CONTACT_OVERLAYS, "sleep", "glass"];

const OVERFLOW_COLOUR = 32, NO_COLOUR = 33; // as in abut/reports.h

const BODY_COLOURS = [[242, 180, 90], [232, 131, 94], [98, 182, 183], [110, 150, 214], [226, 214, 184]];
const INK = {
    static: [84, 94, 116],
    kinematic: [96, 122, 140],
    selected: [240, 243, 250],
    selectedNonDynamic: [140, 152, 180],
    partner: [150, 170, 205],
    asleep: [104, 96, 190],
    awake: [242, 180, 90],
    touching: [255, 84, 112],
    apart: [170, 180, 200],
    matched: [84, 230, 150],
    new: [255, 84, 112],
    normal: [120, 220, 255],
    impulse: [255, 232, 100],
    joint: [255, 140, 255],
};

/**
 * By solver colour, ending with the overflow and no colour. After the first seven, which nearly every scene
 * uses, each is the one that looks the least like any before it.
 * @type {Colour[]}
 */
const SOLVER_INKS = [
    "f44", "0d5", "39f", "fd0", "0ee", "f80", "b4f", "7a7", "f1a", "d9a", "9f0", "acf", "cb5", "bfa", "b36", "380", "75c",
    "a51", "a7b", "09a", "fca", "35f", "b0a", "b85", "fbf", "f0f", "0cf", "773", "0fa", "17a", "8b1", "9bb", "fff", "667",
].map(digits => Array.from(digits, digit => 17 * parseInt(digit, 16)));

/** @type {(shown: Set<Overlay>) => boolean} */
const showsContacts = shown => CONTACT_OVERLAYS.some(overlay => shown.has(overlay));

/** @type {(run: Run, poses: Float32Array, shown: Set<Overlay>, chosen: Choice | null) => (id: number) => Colour} */
function bodyColours(run, poses, shown, chosen) {
    // Bodies are dimmed under contacts, so that those stand out.
    const brightness = showsContacts(shown) ? 0.5 : 1, bySleep = shown.has("sleep");
    const [asleep, awake, ...palette] = [INK.asleep, INK.awake, ...BODY_COLOURS].map(ink => scaled(ink, brightness));
    return id => {
        const type = BODY_TYPES[run.bodies[id].type];
        const isChosen = id === chosen?.id || id === chosen?.partner;
        if (type === "static" || type === "kinematic") return isChosen ? INK.selectedNonDynamic : INK[type];
        if (isChosen) return id === chosen.id ? INK.selected : INK.partner;
        if (bySleep) return poses[id * POSE_FLOATS + POSE_STATE] === ASLEEP ? asleep : awake;
        return palette[(Math.imul(id, 0x9e3779b1) >>> 16) % palette.length];
    };
}

/** @type {(contact: Contact, point: ContactPoint, shown: Set<Overlay>) => Colour} */
function pointColour(contact, point, shown) {
    if (shown.has("colours")) return SOLVER_INKS[contact.colour];
    if (shown.has("matched")) return point.matched ? INK.matched : INK.new;
    return point.impulse > 0 ? INK.touching : INK.apart;
}

/** @type {(details: Details) => number} */
const largestImpulse = details => details.contacts.reduce(
    (most, contact) => contact.points.reduce((own, point) => Math.max(own, point.impulse), most), 0);

/**
 * The selected body's points are always drawn. `size` is that of a typical body.
 * @type {(details: Details, shown: Set<Overlay>, selected: number | undefined, size: number) => Marks}
 */
function buildMarks(details, shown, selected, size) {
    /** @type {Marks} */
    const marks = {lines: [], dots: []};
    const allDots = shown.has("points") || shown.has("colours") || shown.has("matched");
    const lengthAnImpulse = 1.5 * size / (largestImpulse(details) || 1);
    /** @type {(from: Vector, direction: Vector, length: number, ink: Colour) => void} */
    const line = (from, direction, length, ink) => addFlat(marks.lines, ink, from, add(from, direction, length));
    for (const contact of details.contacts) {
        for (const point of contact.points) {
            if (shown.has("impulses"))
                line(point.position, contact.normal, lengthAnImpulse * point.impulse, INK.impulse);
            if (shown.has("normals")) line(point.position, contact.normal, 0.3 * size, INK.normal);
            if (allDots || contact.a === selected || contact.b === selected)
                addFlat(marks.dots, pointColour(contact, point, shown), point.position);
        }
    }
    return marks;
}

/**
 * A dot at each anchor, a line between the two, and one from each to its body unless that is not dynamic.
 * @type {(marks: Marks, run: Run, poses: Float32Array) => void}
 */
function addJointMarks(marks, run, poses) {
    for (const {bodies, anchors} of run.joints) {
        const own = bodies.map(id => Array.from(poses.subarray(id * POSE_FLOATS, (id + 1) * POSE_FLOATS)));
        if (own.some(pose => pose[POSE_STATE] === REMOVED)) continue;
        const ends = own.map((pose, side) => add(pose, rotated(pose.slice(POSE_ROTATION), anchors[side])));
        addFlat(marks.dots, INK.joint, ...ends);
        addFlat(marks.lines, INK.joint, ...ends);
        own.forEach((pose, side) => {
            if (BODY_TYPES[run.bodies[bodies[side]].type] === "dynamic")
                addFlat(marks.lines, INK.joint, pose.slice(0, 3), ends[side]);
        });
    }
}

/** @type {(colour: number) => string} */
const solverColourName = colour =>
    colour === NO_COLOUR ? "not solved" : colour === OVERFLOW_COLOUR ? "overflow" : String(colour);

/** @type {(details: Details | null, shown: Set<Overlay>, units: Units) => [Colour, string][]} */
function legendEntries(details, shown, units) {
    /** @type {[Colour, string][]} */
    const entries = shown.has("sleep") ? [[INK.awake, "awake"], [INK.asleep, "asleep"]] : [];
    if (details === null) return entries;
    /** @type {(test: (point: ContactPoint) => boolean) => number} */
    const count = test => details.contacts.reduce((sum, contact) => sum + contact.points.filter(test).length, 0);
    if (shown.has("colours")) {
        const used = Array.from(new Set(details.contacts.map(contact => contact.colour))).sort((a, b) => a - b);
        for (const colour of used) entries.push([SOLVER_INKS[colour], solverColourName(colour)]);
    } else if (shown.has("matched")) {
        entries.push([INK.matched, `${count(point => point.matched)} matched`],
                     [INK.new, `${count(point => !point.matched)} new`]);
    } else if (shown.has("points")) {
        entries.push([INK.touching, `${count(point => point.impulse > 0)} with load`],
                     [INK.apart, `${count(point => point.impulse <= 0)} without`]);
    }
    if (shown.has("normals")) entries.push([INK.normal, "normal"]);
    if (shown.has("impulses"))
        entries.push([INK.impulse, `impulse, up to ${formatNumber(largestImpulse(details))} ${units.impulse}`]);
    return entries;
}

/** @type {(recording: Recording, details: Details | null, shown: Set<Overlay>, chosen: Choice | null) => void} */
function showLegend({run, units}, details, shown, chosen) {
    const entries = legendEntries(details, shown, units), joints = run.joints.length;
    if (joints > 0) entries.push([INK.joint, joints === 1 ? "1 joint" : `${joints} joints`]);
    if (run.dimension === 3 && chosen?.partner !== undefined)
        entries.push([INK.selected, "bodies in front of the pair are hidden"]);
    byId("legend", HTMLElement).replaceChildren(...entries.map(([ink, label]) => {
        const swatch = element("i");
        swatch.style.background = cssColour(ink);
        return element("li", swatch, label);
    }));
}
