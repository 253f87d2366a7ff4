// Reads what command/recorder.c and command/blocks.c wrote into the page.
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
 * @property {number} lengthUnit how many of the scene's units make a metre
 * @property {Vector} origin that positions are measured from
 * @property {SceneBody[]} bodies
 * @property {SceneShape[]} shapes
 * @property {{bodies: number[], anchors: Vector[]}[]} joints each anchor is in its body's frame
 *
 * @typedef {object} Sample the figures of one tick, or of several that end with `tick`; NaN if unknown
 * @property {number} tick
 * @property {number} kinetic
 * @property {number} total
 * @property {number} dt
 * @property {number} overlap the deepest
 * @property {number[]} pair the two bodies that had it
 * @property {number} deepestTick
 * @property {number} milliseconds of the slowest tick
 * @property {number} slowestTick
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

/** @type {(numbers: (number | null)[]) => Sample} */
function decodeSample(numbers) {
    const [tick, deepestTick, slowestTick, a, b, kinetic, total, overlap, milliseconds, dt] = numbers.map(n => n ?? NaN);
    return {tick, kinetic, total, dt, overlap, pair: [a, b], deepestTick, milliseconds, slowestTick};
}

/** @type {(id: string) => string | null} null if the file ends before it does */
function wholeScript(id) {
    const source = document.getElementById(id);
    return source && isWhole(source) ? source.textContent : null;
}

/** @type {(text: string) => string} */
const asSentence = text => text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");

class Recording {
    constructor() {
        const run = wholeScript("run"), ending = wholeScript("outcome");
        /** @type {{failure: string, samples: (number | null)[][]} | null} */
        const outcome = ending === null ? null : JSON.parse(ending);
        this.isCutShort = outcome === null;
        this.failure = outcome?.failure ? asSentence(outcome.failure) : "";
        /** @type {Blocks<Float32Array>} */
        this.poses = new Blocks("poses", reader => decodePoses(this.run, reader));
        /** @type {Blocks<Details>} */
        this.details = new Blocks("details", (reader, tick) => decodeDetails(this.run, reader, tick));
        /** @type {Blocks<Map<number, Wakefulness>>} */
        this.awake = new Blocks("awake", decodeAwake);
        if (run === null || this.details.ticks.length === 0) {
            throw new Error(this.isCutShort ? "The file is cut short before its first frame."
                                            : `The run ended before the page's first tick. ${this.failure}`);
        }
        /** @type {Run} */
        this.run = JSON.parse(run);
        this.units = unitsOf(this.run.lengthUnit);
        this.frameSamples = this.poses.sources.map(
            source => decodeSample(JSON.parse(source.getAttribute("data-sample") ?? "")));
        /** These cover every tick, unless the file is cut short. */
        this.samples = outcome?.samples.map(decodeSample) ?? this.frameSamples;
        this.blend = new Float32Array(this.run.bodies.length * POSE_FLOATS);
    }

    /**
     * The figures of the frame at or before a time, of that one tick alone.
     * @param {number} tick
     */
    sampleAt(tick) { return this.frameSamples[indexAtOrBefore(this.poses.ticks, tick)]; }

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

    /** What went wrong with the run or the file, in words; "" if nothing. */
    describeFault() {
        const last = this.samples[this.samples.length - 1].tick;
        if (this.isCutShort) return `The file is cut short: it ends at tick ${last} of ${this.run.ticks}.`;
        return this.failure || (last < this.run.ticks ? `The run was stopped after tick ${last}.` : "");
    }

    /** What the page leaves out, in words; "" if nothing. */
    describeGaps() {
        const frames = this.poses.ticks, sentences = [];
        // The cut may fall between the last frame's poses and its contacts.
        const detailed = this.details.ticks.length + Number(this.isCutShort && !this.details.has(frames[frames.length - 1]));
        if (this.run.stride > 1) sentences.push(`Thinned to one frame every ${this.run.stride} ticks.`);
        if (detailed < frames.length)
            sentences.push(`Contacts are thinned to ${detailed} of ${frames.length} frames.`);
        if (this.run.stride > 1 || detailed < frames.length)
            sentences.push("A shorter span (--from, --ticks) keeps more.");
        return sentences.join(" ");
    }
}
