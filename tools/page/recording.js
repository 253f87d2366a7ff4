// Reads what command/recorder.c and command/blocks.c wrote into the page. Frames are decoded when shown.
"use strict";

/**
 * @typedef {{name: string, mass: number, type: number, sensor?: boolean, shapes: number[]}} SceneBody
 * @typedef {{kind: string, radius: number, vertices: number[], triangles: number[]}} ConvexShape
 * @typedef {{kind: string, rowLength: number, surface: string}} SurfaceShape a chain, a mesh or a height field
 * @typedef {ConvexShape | SurfaceShape} SceneShape
 * @typedef {object} Run
 * @property {string} title
 * @property {string} backend
 * @property {number} dimension
 * @property {number} ticks that were asked for
 * @property {number} stride ticks between frames
 * @property {number} dt
 * @property {Vector} origin that positions are measured from
 * @property {number[][]} samples tick, kinetic energy, total energy, overlap, milliseconds
 * @property {SceneBody[]} bodies
 * @property {SceneShape[]} shapes
 * @property {{bodies: number[], anchors: Vector[]}[]} joints each anchor is in its body's frame
 *
 * @typedef {{position: Vector, separation: number, impulse: number, matched: boolean}} ContactPoint
 * @typedef {{a: number, b: number, colour: number, normal: Vector, friction: number,
 *            points: ContactPoint[]}} Contact
 * @typedef {{tick: number, velocities: Vector[], spins: Vector[], contacts: Contact[]}} Details
 */

const BODY_TYPES = ["dynamic", "static", "kinematic"];
const DYNAMIC = 0;

// A pose is x, y, z, a state, and a quaternion.
const POSE_FLOATS = 8, POSE_STATE = 3, POSE_ROTATION = 4;
const ASLEEP = 1, REMOVED = 2;

class BlockReader {
    /** @param {string} base64 */
    constructor(base64) {
        const text = atob(base64), bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
        this.view = new DataView(bytes.buffer);
        this.offset = 0;
    }

    get done() { return this.offset >= this.view.byteLength; }
    byte() { return this.view.getUint8(this.offset++); }
    id() { return this.byte() | this.byte() << 8 | this.byte() << 16; }
    count() { return this.view.getUint32((this.offset += 4) - 4, true); }
    float() { return this.view.getFloat32((this.offset += 4) - 4, true); }
    fraction() { return this.view.getInt16((this.offset += 2) - 2, true) / 32767; }

    /** @param {number} dimension */
    vector(dimension) { return [this.float(), this.float(), dimension === 3 ? this.float() : 0]; }
}

/**
 * The blocks of one kind, by tick, with the latest few kept decoded.
 * @template T
 */
class Blocks {
    /**
     * @param {string} kind
     * @param {(reader: BlockReader, tick: number) => T} decode
     */
    constructor(kind, decode) {
        this.sources = Array.from(document.querySelectorAll(`script.${kind}`));
        this.ticks = this.sources.map(source => Number(source.getAttribute("data-tick")));
        this.decode = decode;
        /** @type {{tick: number, value: T}[]} */
        this.decoded = [];
    }

    /** @param {number} tick one of `ticks` */
    at(tick) {
        const source = this.sources[indexAtOrBefore(this.ticks, tick)];
        const entry = this.decoded.find(kept => kept.tick === tick) ??
            {tick, value: this.decode(new BlockReader(source.textContent ?? ""), tick)};
        this.decoded = [entry, ...this.decoded.filter(kept => kept !== entry).slice(0, 2)];
        return entry.value;
    }
}

/** @type {(run: Run, reader: BlockReader) => Float32Array} */
function decodePoses(run, reader) {
    const poses = new Float32Array(run.bodies.length * POSE_FLOATS);
    run.bodies.forEach((body, id) => {
        const at = id * POSE_FLOATS;
        poses[at + POSE_STATE] = reader.byte();
        for (let axis = 0; axis < run.dimension; axis++) poses[at + axis] = reader.float();
        if (run.dimension === 2) {
            const angle = reader.float();
            poses[at + POSE_ROTATION + 2] = Math.sin(angle / 2);
            poses[at + POSE_ROTATION + 3] = Math.cos(angle / 2);
            return;
        }
        for (let i = 0; i < 4; i++)
            poses[at + POSE_ROTATION + i] = body.type === DYNAMIC ? reader.fraction() : reader.float();
    });
    return poses;
}

/** @type {(dimension: number, reader: BlockReader) => Contact} */
function decodeContact(dimension, reader) {
    const a = reader.id(), b = reader.id(), colour = reader.byte();
    const normal = [reader.fraction(), reader.fraction(), dimension === 3 ? reader.fraction() : 0];
    const friction = reader.float(), shape = reader.byte(), points = [];
    for (let i = 0; i < (shape & 15); i++) {
        const position = reader.vector(dimension), separation = reader.float(), impulse = reader.float();
        points.push({position, separation, impulse, matched: Boolean(shape >> 4 + i & 1)});
    }
    return {a, b, colour, normal, friction, points};
}

/** @type {(run: Run, reader: BlockReader, tick: number) => Details} */
function decodeDetails(run, reader, tick) {
    /** @type {Details} */
    const details = {tick, velocities: [], spins: [], contacts: []};
    for (let id = 0; id < run.bodies.length; id++) {
        details.velocities.push(reader.vector(run.dimension));
        details.spins.push(run.dimension === 2 ? [reader.float()] : reader.vector(3));
    }
    while (!reader.done) details.contacts.push(decodeContact(run.dimension, reader));
    return details;
}

/**
 * A height field's cells are split as the library splits them, and have no triangle at a hole.
 * @type {(shape: SurfaceShape, dimension: number) => {vertices: Vector[], triangles: number[]}}
 */
function decodeSurface(shape, dimension) {
    const reader = new BlockReader(shape.surface), row = shape.rowLength, triangles = [];
    const vertices = Array.from({length: reader.count()}, () => reader.vector(dimension));
    while (!reader.done) triangles.push(reader.id());
    for (let at = 0; row > 0 && at + row + 1 < vertices.length; at++) {
        for (const corners of [[at, at + row, at + row + 1], [at, at + row + 1, at + 1]])
            if ((at + 1) % row > 0 && !corners.some(index => isNaN(vertices[index][1]))) triangles.push(...corners);
    }
    return {vertices, triangles};
}

/** @type {(poses: Float32Array, id: number) => {position: Vector, rotation: Vector, state: number}} */
function poseOf(poses, id) {
    const pose = Array.from(poses.subarray(id * POSE_FLOATS, (id + 1) * POSE_FLOATS));
    return {position: pose.slice(0, 3), rotation: pose.slice(POSE_ROTATION), state: pose[POSE_STATE]};
}

class Recording {
    constructor() {
        /** @type {Run} */
        this.run = JSON.parse(byId("run", HTMLScriptElement).text);
        /** @type {number[][]} */
        const samples = JSON.parse(byId("outcome", HTMLScriptElement).text).samples;
        this.run.samples = samples.map(sample => [sample[0], ...sample.slice(5, 9)]);
        this.run.dt = samples[0]?.[9];
        /** @type {Blocks<Float32Array>} */
        this.poses = new Blocks("poses", reader => decodePoses(this.run, reader));
        /** @type {Blocks<Details>} */
        this.details = new Blocks("details", (reader, tick) => decodeDetails(this.run, reader, tick));
        this.blend = new Float32Array(this.run.bodies.length * POSE_FLOATS);
        if (this.details.ticks.length === 0) throw new Error("The run failed before the page's first tick.");
    }

    /**
     * The poses at any time, blended between frames. The shader brings rotations back to length 1.
     * @param {number} tick
     */
    posesAt(tick) {
        const ticks = this.poses.ticks, index = indexAtOrBefore(ticks, tick);
        const from = this.poses.at(ticks[index]);
        if (tick <= ticks[index] || index + 1 === ticks.length) return from;
        const to = this.poses.at(ticks[index + 1]);
        const share = (tick - ticks[index]) / (ticks[index + 1] - ticks[index]);
        this.blend.set(from);
        for (let at = 0; at < from.length; at += POSE_FLOATS) {
            if (to[at + POSE_STATE] === REMOVED) continue;
            let agreement = 0;
            for (let i = at + POSE_ROTATION; i < at + POSE_FLOATS; i++) agreement += from[i] * to[i];
            for (let i = at; i < at + 3; i++) this.blend[i] += share * (to[i] - from[i]);
            for (let i = at + POSE_ROTATION; i < at + POSE_FLOATS; i++)
                this.blend[i] += share * ((agreement < 0 ? -to[i] : to[i]) - from[i]);
        }
        return this.blend;
    }

    /** What the page leaves out, in words; "" if nothing. */
    describeGaps() {
        const frames = this.poses.ticks, detailed = this.details.ticks.length, sentences = [];
        const last = this.run.samples[this.run.samples.length - 1][0];
        if (last < Math.fround(this.run.ticks)) sentences.push(`The run failed after tick ${last}.`);
        if (this.run.stride > 1) sentences.push(`Thinned to one frame every ${this.run.stride} ticks.`);
        if (detailed < frames.length)
            sentences.push(`Contacts are thinned to ${detailed} of ${frames.length} frames.`);
        if (this.run.stride > 1 || detailed < frames.length)
            sentences.push("A shorter span (--from, --ticks) keeps more.");
        return sentences.join(" ");
    }
}
