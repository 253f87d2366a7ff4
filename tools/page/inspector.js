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

/** @type {(run: Run, contact: Contact, id: number) => HTMLElement} */
function describeContact(run, contact, id) {
    const other = run.bodies[contact.a === id ? contact.b : contact.a];
    const inward = scaled(contact.normal, contact.a === id ? -1 : 1);
    const rows = [
        ["normal, inward", formatVector(inward, run.dimension, 3)],
        ["normal impulse", formatNumber(contact.points.reduce((sum, point) => sum + point.impulse, 0))],
        ["friction impulse", formatNumber(contact.friction)],
        ["solver colour", solverColourName(contact.colour)],
        ...contact.points.map(point => [
            `${point.matched ? "matched" : "new"} point`,
            `gap ${formatNumber(point.separation, 2)}, impulse ${formatNumber(point.impulse, 3)}`,
        ]),
    ];
    return Object.assign(element("details", element("summary", `with ${other.name}`), table(rows)), {open: true});
}

/** @type {(run: Run, body: SceneBody) => string} such as "4 × cylinder, box" */
function listShapes(run, body) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const index of body.shapes) counts.set(run.shapes[index].kind, (counts.get(run.shapes[index].kind) ?? 0) + 1);
    return Array.from(counts, ([kind, count]) => count > 1 ? `${count} × ${kind}` : kind).join(", ");
}

/** @type {(recording: Recording, details: Details, id: number) => HTMLElement[]} */
function describeBody(recording, details, id) {
    const run = recording.run, body = run.bodies[id], pose = poseOf(recording.poses.at(details.tick), id);
    const kind = BODY_TYPES[body.type] + (body.sensor ? " sensor" : "") + (pose.state === ASLEEP ? ", asleep" : "");
    const heading = [element("h2", body.name), remark(`${kind}, at tick ${details.tick}`)];
    if (pose.state === REMOVED) return [...heading, remark("It has been removed.")];
    const rows = [
        ["position", formatVector(add(pose.position, run.origin), run.dimension, 7)],
        run.dimension === 2 ? ["angle", formatNumber(2 * Math.atan2(pose.rotation[2], pose.rotation[3]))]
                            : ["rotation", formatVector(pose.rotation, 4, 3)],
        ["velocity", formatVector(details.velocities[id], run.dimension, 3)],
        ["spin", formatVector(details.spins[id], 3, 3)],
        ...body.type === DYNAMIC ? [["mass", formatNumber(body.mass)]] : [],
        ["shapes", listShapes(run, body)],
    ];
    const contacts = details.contacts.filter(contact => contact.a === id || contact.b === id);
    const cut = contacts.length > MAX_LISTED_CONTACTS ? `; the first ${MAX_LISTED_CONTACTS} follow` : "";
    return [
        ...heading, table(rows), remark(`${contacts.length} contact${contacts.length === 1 ? "" : "s"}${cut}`),
        ...contacts.slice(0, MAX_LISTED_CONTACTS).map(contact => describeContact(run, contact, id)),
    ];
}

/** @type {(recording: Recording, details: Details | null, id: number | null) => void} */
function showInspector(recording, details, id) {
    const drag = recording.run.dimension === 2 ? "Drag to pan" : "Drag to orbit, shift-drag to pan";
    byId("inspector", HTMLElement).replaceChildren(...id === null || details === null
        ? [remark("Click a body for its state and contacts."), remark(`${drag}, and scroll to zoom.`)]
        : describeBody(recording, details, id));
}
