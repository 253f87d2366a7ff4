// The panel that gives the selected body's state and contacts.
"use strict";

const MAX_LISTED_CONTACTS = 50;

/** @type {(rows: string[][]) => HTMLElement} */
const table = rows =>
    element("table", ...rows.map(([label, value]) => element("tr", element("th", label), element("td", value))));

/** @type {(text: string) => HTMLElement} */
const remark = text => Object.assign(element("p", text), {className: "faint"});

/** @type {(vector: Vector, count: number, digits?: number) => string} */
const formatVector = (vector, count, digits) =>
    vector.slice(0, count).map(part => formatNumber(part, digits)).join(", ");

/** @type {(contact: Contact, id: number) => number} */
const otherBody = (contact, id) => contact.a === id ? contact.b : contact.a;

/** @type {(recording: Recording, contact: Contact, id: number, dt: number) => HTMLElement} */
function describeContact({run, units}, contact, id, dt) {
    const inward = scaled(contact.normal, contact.a === id ? -1 : 1);
    /** @type {(name: string, impulse: number) => string[][]} a paused tick has no force */
    const load = (name, impulse) => [
        [`${name} impulse`, `${formatNumber(impulse)} ${units.impulse}`],
        ...dt > 0 ? [[`${name} force`, `${formatNumber(impulse / dt)} ${units.force}`]] : [],
    ];
    const rows = [
        ["normal, inward", formatVector(inward, run.dimension, 3)],
        ...load("normal", contact.points.reduce((sum, point) => sum + point.impulse, 0)),
        ...load("friction", contact.friction),
        ["solver colour", solverColourName(contact.colour)],
        ...contact.points.map(point => [
            `${point.matched ? "matched" : "new"} point`,
            `gap ${formatNumber(point.separation, 2)} ${units.length}, ${formatNumber(point.impulse, 3)} ${units.impulse}`,
        ]),
    ];
    const summary = element("summary", "with ", bodyLink(run, otherBody(contact, id)));
    return Object.assign(element("details", summary, table(rows)), {open: true});
}

/** @type {(run: Run, body: SceneBody) => string} such as "4 × cylinder, box" */
function listShapes(run, body) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const index of body.shapes) counts.set(run.shapes[index].kind, (counts.get(run.shapes[index].kind) ?? 0) + 1);
    return Array.from(counts, ([kind, count]) => count > 1 ? `${count} × ${kind}` : kind).join(", ");
}

/** @type {(recording: Recording, details: Details, chosen: Choice) => HTMLElement[]} */
function describeBody(recording, details, {id, partner}) {
    const {run, units} = recording, body = run.bodies[id], pose = poseOf(recording.poses.at(details.tick), id);
    const kind = BODY_TYPES[body.type] + (body.sensor ? " sensor" : "") + (pose.state === ASLEEP ? ", asleep" : "");
    const heading = [element("h2", body.name), remark(`${kind}, at tick ${details.tick}`)];
    if (pose.state === REMOVED) return [...heading, remark("It has been removed, or is not yet added.")];
    if (body.type === DYNAMIC && pose.state !== ASLEEP) heading.push(...describeWakefulness(recording, details.tick, id));
    const rows = [
        ["position", `${formatVector(add(pose.position, run.origin), run.dimension, 7)}\u00a0${units.length}`],
        run.dimension === 2 ? ["angle", `${formatNumber(2 * Math.atan2(pose.rotation[2], pose.rotation[3]))} rad`]
                            : ["rotation", formatVector(pose.rotation, 4, 3)],
        ["velocity", `${formatVector(details.velocities[id], run.dimension, 3)} ${units.speed}`],
        ["spin", `${formatVector(details.spins[id], 3, 3)} rad/s`],
        ...body.type === DYNAMIC ? [["mass", `${formatNumber(body.mass)} kg`]] : [],
        ["shapes", listShapes(run, body)],
    ];
    const own = details.contacts.filter(contact => contact.a === id || contact.b === id);
    const contacts = [true, false].flatMap(first => own.filter(one => (otherBody(one, id) === partner) === first));
    const {dt} = recording.sampleAt(details.tick);
    const count = `${contacts.length} contact${contacts.length === 1 ? "" : "s"} in this tick of ${formatTickLength(dt)}`;
    const cut = contacts.length > MAX_LISTED_CONTACTS ? `; the first ${MAX_LISTED_CONTACTS} follow` : "";
    return [
        ...heading, table(rows), remark(count + cut),
        ...contacts.slice(0, MAX_LISTED_CONTACTS).map(contact => describeContact(recording, contact, id, dt)),
    ];
}

/** @param {number} dimension */
function describeGestures(dimension) {
    if (matchMedia("(pointer: coarse)").matches)
        return ["Tap a body for its state and contacts.", `Drag to ${dimension === 2 ? "pan" : "orbit"}, and pinch to zoom.`];
    const drag = dimension === 2 ? "Drag to pan" : "Drag to orbit, shift-drag to pan";
    return ["Click a body for its state and contacts.", `${drag}, and scroll to zoom.`];
}

/** @type {(recording: Recording, details: Details | null, chosen: Choice | null) => void} */
function showInspector(recording, details, chosen) {
    byId("close", HTMLElement).hidden = chosen === null;
    byId("inspector", HTMLElement).replaceChildren(...chosen === null || details === null
        ? describeGestures(recording.run.dimension).map(remark)
        : describeBody(recording, details, chosen));
}
