// Triangles and edges to draw, from shapes. A convex one is all within a radius of the hull of its vertices.
"use strict";

/**
 * What is drawn once for each of `bodies`.
 * @typedef {object} Mesh
 * @property {number[]} faces a position and a normal for each corner of each triangle
 * @property {number[]} edges the same for each end of each line
 * @property {number[]} bodies
 * @property {boolean} nonDynamic whether its bodies are static or kinematic
 * @property {boolean} sensor
 * @property {boolean} sheet segments or triangles, which have no inside
 * @property {Vector} lower the corners of its box
 * @property {Vector} upper
 */

const FACING_VIEWER = [0, 0, 1];
const CIRCLE_STEPS = 32;
const MOST_OUTLINED_TRIANGLES = 200000; // the edges of a finer surface would hide its faces

/** @type {(shape: SceneShape) => shape is SurfaceShape} */
const isSurface = shape => "surface" in shape;

/** @type {(shape: ConvexShape, dimension: number) => Vector[]} */
function verticesOf(shape, dimension) {
    const vertices = [];
    for (let at = 0; at < shape.vertices.length; at += dimension)
        vertices.push([shape.vertices[at], shape.vertices[at + 1], dimension === 3 ? shape.vertices[at + 2] : 0]);
    return vertices;
}

/** @type {(list: number[], normal: Vector, ...points: Vector[]) => void} */
function addFlat(list, normal, ...points) {
    for (const point of points) list.push(...point, ...normal);
}

/**
 * An arc at each corner, from the normal of the side before it to that of the side after.
 * @type {(vertices: Vector[], radius: number) => Vector[]}
 */
function roundCorners(vertices, radius) {
    const headings = vertices.map((from, i) => {
        const to = vertices[(i + 1) % vertices.length];
        return Math.atan2(to[1] - from[1], to[0] - from[0]) - Math.PI / 2;
    });
    return vertices.flatMap((corner, i) => {
        const start = headings[(i + vertices.length - 1) % vertices.length];
        const turn = vertices.length === 1 ? 2 * Math.PI : (headings[i] - start + 2 * Math.PI) % (2 * Math.PI);
        const steps = Math.max(1, Math.round(CIRCLE_STEPS * turn / (2 * Math.PI)));
        return Array.from({length: steps + 1}, (_, step) => {
            const angle = start + turn * step / steps;
            return add(corner, [Math.cos(angle), Math.sin(angle), 0], radius);
        });
    });
}

/** @type {(mesh: Mesh, vertices: Vector[], radius: number) => void} */
function addOutline(mesh, vertices, radius) {
    const outline = radius > 0 ? roundCorners(vertices, radius) : vertices;
    // A spoke shows a circle's turning.
    if (vertices.length === 1) addFlat(mesh.edges, FACING_VIEWER, vertices[0], add(vertices[0], [radius, 0, 0]));
    outline.forEach((point, i) => {
        addFlat(mesh.edges, FACING_VIEWER, point, outline[(i + 1) % outline.length]);
        if (i >= 2) addFlat(mesh.faces, FACING_VIEWER, outline[0], outline[i - 1], point);
    });
}

/**
 * A sphere or a capsule, with a line around it that shows its turning.
 * @type {(mesh: Mesh, from: Vector, to: Vector, radius: number, steps: number) => void}
 */
function addCapsule(mesh, from, to, radius, steps) {
    const along = from === to ? [1, 0, 0] : unit(add(to, from, -1));
    const side = unit(cross(along, Math.abs(along[2]) < 0.9 ? [0, 0, 1] : [0, 1, 0])), up = cross(along, side);
    /** @type {(ring: number, step: number) => number[]} */
    const corner = (ring, step) => {
        const far = ring > steps / 4; // the equator comes twice, once for each end
        const tilt = 2 * Math.PI * (far ? ring - 1 : ring) / steps, turn = 2 * Math.PI * step / steps;
        const outward = add(scaled(side, Math.cos(turn)), up, Math.sin(turn));
        const normal = add(scaled(along, -Math.cos(tilt)), outward, Math.sin(tilt));
        return [...add(far ? to : from, normal, radius), ...normal];
    };
    for (let ring = 0; ring <= steps / 2; ring++) {
        if (ring === steps / 4 && from === to) continue;
        for (let step = 0; step < steps; step++) {
            const a = corner(ring, step), b = corner(ring, step + 1);
            const c = corner(ring + 1, step + 1), d = corner(ring + 1, step);
            if (ring > 0) mesh.faces.push(...a, ...b, ...c);
            if (ring < steps / 2) mesh.faces.push(...a, ...c, ...d);
            if (step % (steps / 2) === 0) mesh.edges.push(...a, ...d);
        }
    }
}

/** @type {(mesh: Mesh, vertex: Vector, radius: number) => void} */
function growBox(mesh, vertex, radius) {
    mesh.lower = mesh.lower.map((low, axis) => Math.min(low, vertex[axis] - radius));
    mesh.upper = mesh.upper.map((high, axis) => Math.max(high, vertex[axis] + radius));
}

/** @type {(mesh: Mesh, shape: SurfaceShape, run: Run) => void} */
function addSurface(mesh, shape, run) {
    const {vertices, triangles} = decodeSurface(shape, run.dimension);
    for (let i = 1; run.dimension === 2 && i < vertices.length; i++)
        addFlat(mesh.edges, FACING_VIEWER, vertices[i - 1], vertices[i]);
    for (let at = 0; at < triangles.length; at += 3) {
        const a = vertices[triangles[at]], b = vertices[triangles[at + 1]], c = vertices[triangles[at + 2]];
        const normal = normalOf(a, b, c);
        addFlat(mesh.faces, normal, a, b, c);
        if (triangles.length <= 3 * MOST_OUTLINED_TRIANGLES) addFlat(mesh.edges, normal, a, b, b, c, c, a);
    }
    for (const vertex of vertices) growBox(mesh, isNaN(vertex[1]) ? [vertex[0], 0, vertex[2]] : vertex, 0);
}

/** @type {(mesh: Mesh, shape: ConvexShape, run: Run) => void} */
function addConvex(mesh, shape, run) {
    const vertices = verticesOf(shape, run.dimension), steps = run.bodies.length > 2000 ? 12 : 32;
    if (run.dimension === 2) addOutline(mesh, vertices, shape.radius);
    else if (vertices.length <= 2) addCapsule(mesh, vertices[0], vertices[vertices.length - 1], shape.radius, steps);
    else addSolid(mesh, shape, vertices, steps);
    for (const vertex of vertices) growBox(mesh, vertex, shape.radius);
}

/**
 * One mesh for all the bodies that have the same solids, and one for each body's segments or triangles.
 * @type {(run: Run) => Mesh[]}
 */
function buildMeshes(run) {
    /** @type {Map<string, Mesh>} */
    const meshes = new Map();
    run.bodies.forEach((body, id) => {
        for (const sheet of [false, true]) {
            const shapes = body.shapes.filter(index => isSurface(run.shapes[index]) === sheet);
            const nonDynamic = body.type !== DYNAMIC, sensor = Boolean(body.sensor);
            const key = `${nonDynamic} ${sensor} ${shapes}`;
            if (shapes.length > 0 && !meshes.has(key)) {
                const lower = Array(3).fill(Infinity), upper = Array(3).fill(-Infinity);
                const mesh = {faces: [], edges: [], bodies: [], nonDynamic, sensor, sheet, lower, upper};
                for (const shape of shapes.map(index => run.shapes[index])) {
                    if (isSurface(shape)) addSurface(mesh, shape, run);
                    else addConvex(mesh, shape, run);
                }
                meshes.set(key, mesh);
            }
            meshes.get(key)?.bodies.push(id);
        }
    });
    return Array.from(meshes.values());
}
