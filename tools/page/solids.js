// Triangles and edges to draw, from a box, a hull, a cylinder or a cone, which may be rounded.
"use strict";

// Cosines. Faces that are flatter than the first are one. A cylinder or a cone comes as a solid of 32 sides,
// which are shaded as one surface.
const SAME_PLANE = 0.9999, SAME_CURVE = Math.cos(1.5 * 2 * Math.PI / 32);

/** @typedef {{corners: number[], normal: Vector, cornerNormals: Vector[]}} Facet */

/** @type {(shape: ConvexShape, vertices: Vector[], smooth: number) => Facet[]} */
function facetsOf(shape, vertices, smooth) {
    /** @type {Vector[][]} the normals of the different planes that meet at each vertex */
    const planes = vertices.map(() => []);
    const facets = Array.from({length: shape.triangles.length / 3}, (_, i) => {
        const corners = shape.triangles.slice(3 * i, 3 * i + 3);
        const normal = normalOf(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
        for (const index of corners)
            if (planes[index].every(other => dot(other, normal) < SAME_PLANE)) planes[index].push(normal);
        return {corners, normal};
    });
    return facets.map(({corners, normal}) => ({corners, normal, cornerNormals: corners.map(index =>
        unit(planes[index].filter(other => dot(other, normal) >= smooth).reduce((sum, one) => add(sum, one), [0, 0, 0])))}));
}

/** @type {(from: Vector, to: Vector, share: number) => Vector} along the arc between two unit vectors */
function along(from, to, share) {
    const angle = share * Math.acos(clamp(dot(from, to), -1, 1));
    return add(scaled(from, Math.cos(angle)), unit(add(to, from, -dot(from, to))), Math.sin(angle));
}

/**
 * Two triangles for each cell of a grid, whose `corner` takes shares from 0 to 1 of each way across it.
 * @type {(mesh: Mesh, columns: number, rows: number, corner: (x: number, y: number) => number[]) => void}
 */
function addGrid(mesh, columns, rows, corner) {
    for (let x = 0; x < columns; x++) {
        for (let y = 0; y < rows; y++) {
            const a = corner(x / columns, y / rows), b = corner((x + 1) / columns, y / rows);
            const c = corner((x + 1) / columns, (y + 1) / rows), d = corner(x / columns, (y + 1) / rows);
            mesh.faces.push(...a, ...b, ...c, ...a, ...c, ...d);
        }
    }
}

/**
 * Rounding moves each face out along its normal. The gaps are closed by a piece of a cylinder along each edge,
 * and at each of its ends a wedge of a sphere, which reaches to the middle of that vertex's normals.
 * @type {(mesh: Mesh, shape: ConvexShape, vertices: Vector[], steps: number) => void} `steps` make a full turn
 */
function addSolid(mesh, shape, vertices, steps) {
    const smooth = shape.kind === "cylinder" || shape.kind === "cone" ? SAME_CURVE : SAME_PLANE;
    /** @type {(index: number, normal: Vector) => number[]} */
    const corner = (index, normal) => [...add(vertices[index], normal, shape.radius), ...normal];
    /** @type {(from: Vector, to: Vector) => number} */
    const stepsBetween = (from, to) => Math.ceil(steps * Math.acos(clamp(dot(from, to), -1, 1)) / (2 * Math.PI) - 0.01);
    /** @type {Map<string, {normal: Vector, start: Vector, end: Vector}>} the normals to the left of each edge */
    const sides = new Map();
    /** @type {Vector[]} */
    const middles = vertices.map(() => [0, 0, 0]);
    for (const {corners, normal, cornerNormals} of facetsOf(shape, vertices, smooth)) {
        corners.forEach((index, i) => {
            const next = (i + 1) % 3;
            mesh.faces.push(...corner(index, cornerNormals[i]));
            sides.set(`${index} ${corners[next]}`, {normal, start: cornerNormals[i], end: cornerNormals[next]});
            middles[index] = add(middles[index], cornerNormals[i]);
        });
    }
    for (const [key, left] of sides) {
        const [from, to] = key.split(" ").map(Number), right = sides.get(`${to} ${from}`) ?? left;
        const bend = dot(left.normal, right.normal);
        if (bend >= SAME_PLANE) continue;
        // One line along a curved side shows its turning.
        if ((bend < smooth || from === 0 || to === 0) && (shape.radius > 0 || from < to))
            mesh.edges.push(...corner(from, left.start), ...corner(to, left.end));
        if (shape.radius === 0) continue;
        const across = Math.max(stepsBetween(left.start, right.end), stepsBetween(left.end, right.start));
        /** @type {(share: number) => Vector} */
        const arc = share => along(left.start, right.end, share);
        if (from < to)
            addGrid(mesh, across, 1, (x, y) => y ? corner(to, along(left.end, right.start, x)) : corner(from, arc(x)));
        const middle = unit(middles[from]);
        addGrid(mesh, across, Math.ceil(steps / 8), (x, y) => corner(from, along(middle, arc(x), y)));
    }
}
