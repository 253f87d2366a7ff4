// Triangles and edges to draw, from shapes: the points within a radius of the hull of some vertices.
"use strict";

/**
 * What is drawn once for each of `bodies`.
 * @typedef {object} Mesh
 * @property {number[]} faces a position and a normal for each corner of each triangle
 * @property {number[]} edges the same for each end of each line
 * @property {number[]} bodies
 * @property {boolean} nonDynamic whether its bodies are static or kinematic
 * @property {boolean} sheet segments or triangles, which have no inside
 * @property {Vector} lower the corners of its box
 * @property {Vector} upper
 */

const FACING_VIEWER = [0, 0, 1];
const CIRCLE_STEPS = 32;

/** @type {(shape: SceneShape, dimension: number) => Vector[]} */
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

/** @type {(mesh: Mesh, vertices: Vector[], radius: number) => void} */
function addOutline(mesh, vertices, radius) {
    let outline = vertices;
    if (radius > 0) {
        const from = vertices[0], to = vertices[vertices.length - 1];
        const heading = Math.atan2(to[1] - from[1], to[0] - from[0]) - Math.PI / 2;
        outline = [to, from].flatMap((end, half) => Array.from({length: CIRCLE_STEPS / 2 + 1}, (_, step) => {
            const angle = heading + Math.PI * (half + 2 * step / CIRCLE_STEPS);
            return add(end, [Math.cos(angle), Math.sin(angle), 0], radius);
        }));
        // A spoke shows a circle's turning.
        if (vertices.length === 1) addFlat(mesh.edges, FACING_VIEWER, from, add(from, [radius, 0, 0]));
    }
    outline.forEach((point, i) => {
        addFlat(mesh.edges, FACING_VIEWER, point, outline[(i + 1) % outline.length]);
        if (i >= 2) addFlat(mesh.faces, FACING_VIEWER, outline[0], outline[i - 1], point);
    });
}

/**
 * A sphere or a capsule, with a line around it that shows its turning.
 * @type {(mesh: Mesh, from: Vector, to: Vector, radius: number, steps: number) => void}
 */
function addRounded(mesh, from, to, radius, steps) {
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

/**
 * Edges between triangles of one plane are left out.
 * @type {(mesh: Mesh, vertices: Vector[], triangles: number[]) => void}
 */
function addPolyhedron(mesh, vertices, triangles) {
    /** @type {Map<string, Vector>} the normal beside each edge */
    const beside = new Map();
    for (let at = 0; at < triangles.length; at += 3) {
        const corners = triangles.slice(at, at + 3), [a, b, c] = corners.map(index => vertices[index]);
        const normal = unit(cross(add(b, a, -1), add(c, a, -1)));
        addFlat(mesh.faces, normal, a, b, c);
        corners.forEach((from, i) => {
            const to = corners[(i + 1) % 3], neighbour = beside.get(`${to} ${from}`);
            beside.set(`${from} ${to}`, normal);
            if (mesh.sheet || (neighbour && dot(neighbour, normal) < 0.9999))
                addFlat(mesh.edges, normal, vertices[from], vertices[to]);
        });
    }
}

/** @type {(mesh: Mesh, shape: SceneShape, run: Run) => void} */
function addShape(mesh, shape, run) {
    const vertices = verticesOf(shape, run.dimension), steps = run.bodies.length > 2000 ? 12 : 32;
    if (run.dimension === 2) addOutline(mesh, vertices, shape.radius);
    else if (shape.radius > 0) addRounded(mesh, vertices[0], vertices[vertices.length - 1], shape.radius, steps);
    else addPolyhedron(mesh, vertices, mesh.sheet ? [0, 1, 2] : shape.triangles);
    for (const vertex of vertices) {
        mesh.lower = mesh.lower.map((low, axis) => Math.min(low, vertex[axis] - shape.radius));
        mesh.upper = mesh.upper.map((high, axis) => Math.max(high, vertex[axis] + shape.radius));
    }
}

/**
 * One mesh for all the bodies that have the same solids, and one for each body's segments or triangles.
 * @type {(run: Run) => Mesh[]}
 */
function buildMeshes(run) {
    /** @type {Map<string, Mesh>} */
    const meshes = new Map();
    /** @type {(shape: SceneShape) => boolean} */
    const isSheet = shape => shape.radius === 0 && shape.vertices.length === run.dimension ** 2;
    run.bodies.forEach((body, id) => {
        for (const sheet of [false, true]) {
            const shapes = body.shapes.filter(index => isSheet(run.shapes[index]) === sheet);
            const nonDynamic = body.type !== DYNAMIC, key = `${nonDynamic} ${shapes}`;
            if (shapes.length > 0 && !meshes.has(key)) {
                const lower = Array(3).fill(Infinity), upper = Array(3).fill(-Infinity);
                const mesh = {faces: [], edges: [], bodies: [], nonDynamic, sheet, lower, upper};
                for (const index of shapes) addShape(mesh, run.shapes[index], run);
                meshes.set(key, mesh);
            }
            meshes.get(key)?.bodies.push(id);
        }
    });
    return Array.from(meshes.values());
}
