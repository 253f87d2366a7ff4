// The view: flat in 2D, and in 3D an orbit around a target.
"use strict";

/** @typedef {{lower: Vector, upper: Vector}} Extent */

const EYE_DISTANCE = 3; // in half heights of the view at the target

/** @type {(a: Extent | null, b: Extent) => Extent} */
const joined = (a, b) => a === null ? b : {
    lower: a.lower.map((low, axis) => Math.min(low, b.lower[axis])),
    upper: a.upper.map((high, axis) => Math.max(high, b.upper[axis])),
};

/** @type {(extent: Extent) => number} */
const diagonal = extent => Math.hypot(...add(extent.upper, extent.lower, -1));

/** @type {(extent: Extent) => Vector[]} */
const cornersOf = extent => [0, 1, 2, 3, 4, 5, 6, 7].map(
    corner => extent.lower.map((low, axis) => corner >> axis & 1 ? extent.upper[axis] : low));

/** @type {(mesh: Mesh, poses: Float32Array) => Extent[]} of each of the mesh's bodies that remains */
function extentsOf(mesh, poses) {
    const middle = scaled(add(mesh.lower, mesh.upper), 0.5), half = add(mesh.upper, middle, -1);
    return mesh.bodies.map(id => poseOf(poses, id)).filter(pose => pose.state !== REMOVED).map(pose => {
        const axes = [[half[0], 0, 0], [0, half[1], 0], [0, 0, half[2]]].map(a => rotated(pose.rotation, a));
        const reach = axes.map(axis => axis.map(Math.abs)).reduce((sum, axis) => [...add(sum, axis)]);
        const centre = add(pose.position, rotated(pose.rotation, middle));
        return {lower: add(centre, reach, -1), upper: add(centre, reach)};
    });
}

/**
 * Where the action is: the dynamic bodies at the start, where they go unless they leave the scene, and the
 * non-dynamic bodies that are not much larger.
 * @type {(recording: Recording, meshes: Mesh[]) => Extent}
 */
function findAction(recording, meshes) {
    const ticks = recording.poses.ticks;
    /** @type {(nonDynamic: boolean, tick: number) => Extent[]} */
    const extents = (nonDynamic, tick) =>
        meshes.filter(mesh => mesh.nonDynamic === nonDynamic).flatMap(mesh => extentsOf(mesh, recording.posesAt(tick)));
    const moving = extents(false, ticks[0]);
    const nonDynamic = [0, 0.2, 0.5, 0.7].flatMap(share => extents(true, ticks[Math.floor(share * ticks.length)]));
    const whole = [...moving, ...nonDynamic].reduce(joined, null);
    if (whole === null) return {lower: [-1, -1, -1], upper: [1, 1, 1]};
    const later = extents(false, ticks[ticks.length - 1])
        .filter(extent => diagonal(joined(whole, extent)) < 1.5 * diagonal(whole));
    const action = [...moving, ...later].reduce(joined, null) ?? whole;
    const nearby = nonDynamic.filter(extent => diagonal(joined(action, extent)) < 3 * diagonal(action));
    return nearby.reduce(joined, action);
}

class Camera {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {number} dimension
     */
    constructor(canvas, dimension) {
        this.canvas = canvas;
        this.flat = dimension === 2;
        /** @type {Vector} */
        this.target = [0, 0, 0];
        this.halfHeight = 1; // of the view at the target, in world units
        this.yaw = 0;
        this.pitch = 0;
        this.sceneSize = 1;
    }

    get aspect() { return this.canvas.clientWidth / this.canvas.clientHeight || 1; }
    get pixelSize() { return 2 * this.halfHeight / this.canvas.clientHeight; }

    /** Right, up, and towards the viewer. */
    get axes() {
        const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
        const back = add(scaled(cross(right, [0, 1, 0]), Math.cos(this.pitch)), [0, Math.sin(this.pitch), 0]);
        return [right, cross(back, right), back];
    }

    /** @param {Extent} extent */
    fit(extent) {
        this.yaw = this.flat ? 0 : 0.5;
        this.pitch = this.flat ? 0 : 0.35;
        this.target = scaled(add(extent.lower, extent.upper), 0.5);
        this.sceneSize = diagonal(extent);
        const [right, up, back] = this.axes;
        this.halfHeight = Math.max(...cornersOf(extent).map(corner => {
            const offset = add(corner, this.target, -1);
            const across = Math.max(Math.abs(dot(offset, right)) / this.aspect, Math.abs(dot(offset, up)));
            return this.flat ? 1.12 * across : across + dot(offset, back) / EYE_DISTANCE;
        }));
    }

    /** @type {(point: Vector, size: number) => void} centres a point, and closes in on a body of that size there */
    focus(point, size) {
        this.target = point;
        this.halfHeight = Math.min(this.halfHeight, 2 * size / Math.min(1, this.aspect));
    }

    /** @type {(x: number, y: number) => void} in pixels, as are the others */
    pan(x, y) {
        const [right, up] = this.axes;
        this.target = add(add(this.target, right, -x * this.pixelSize), up, y * this.pixelSize);
    }

    /** @type {(x: number, y: number) => void} */
    orbit(x, y) {
        this.yaw -= x / 200;
        this.pitch = clamp(this.pitch + y / 200, -1.55, 1.55);
    }

    /** @type {(factor: number, x: number, y: number) => void} keeps the point under x, y where it is */
    zoom(factor, x, y) {
        const offsetX = x - this.canvas.clientWidth / 2, offsetY = y - this.canvas.clientHeight / 2;
        this.pan(-offsetX, -offsetY);
        this.halfHeight = clamp(this.halfHeight * factor, 1e-6 * this.sceneSize, 1e4 * this.sceneSize);
        this.pan(offsetX, offsetY);
    }

    /** From an offset from the target to clip space, row by row. */
    get projection() {
        const [right, up, back] = this.axes.map(axis => scaled(axis, 1 / this.halfHeight));
        const across = [...scaled(right, 1 / this.aspect), 0, ...up, 0];
        if (this.flat) return [...across, 0, 0, 0, 0, 0, 0, 0, 1];
        // The near plane is at 2% of the way to the target, and the far one at infinity.
        const depth = scaled(back, -1 / EYE_DISTANCE);
        return [...across, ...scaled(depth, 0.99999), 0.96, ...depth, 1];
    }
}
