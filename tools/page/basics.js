// Vectors, numbers and elements. The page's scripts share one scope, in the order that page.html lists.
"use strict";

/** @typedef {readonly number[]} Vector x, y, z; in 2D z is 0 */
/** @typedef {readonly number[]} Colour red, green and blue, from 0 to 255 */

/** @type {(a: Vector, b: Vector, scale?: number) => Vector} a + scale b */
const add = (a, b, scale = 1) => [a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]];

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, scale: number) => Vector} */
const scaled = (a, scale) => a.map(part => part * scale);

/** @type {(a: Vector) => Vector} */
const unit = a => scaled(a, 1 / (Math.hypot(...a) || 1));

/** @type {(a: Vector, b: Vector, c: Vector) => Vector} of a triangle, on its counter-clockwise side */
const normalOf = (a, b, c) => unit(cross(add(b, a, -1), add(c, a, -1)));

/** @type {(quaternion: Vector, a: Vector) => Vector} */
const rotated = (quaternion, a) => add(a, cross(quaternion, add(cross(quaternion, a), a, quaternion[3])), 2);

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * The index of the last of the rising `values` that is at most `value`, or 0.
 * @type {(values: readonly number[], value: number) => number}
 */
function indexAtOrBefore(values, value) {
    let low = 0;
    for (let high = values.length; high - low > 1;) {
        const middle = (low + high) >> 1;
        if (values[middle] <= value) low = middle;
        else high = middle;
    }
    return low;
}

/** @type {(values: readonly number[], value: number) => number} */
function nearestOf(values, value) {
    const index = indexAtOrBefore(values, value);
    return values[index + 1] - value < value - values[index] ? values[index + 1] : values[index];
}

/** @type {(value: number, digits?: number) => string} */
function formatNumber(value, digits = 4) {
    const size = Math.abs(value);
    if (isNaN(value)) return "unknown";
    if (size !== 0 && (size < 1e-4 || size >= 1e7)) return value.toExponential(2);
    return String(Number(value.toPrecision(digits)));
}

/** @typedef {{length: string, speed: string, impulse: string, force: string, energy: string}} Units */

/** @type {(lengthUnit: number) => Units} where the scene's unit of length is not the metre, it is called u */
const unitsOf = lengthUnit => lengthUnit === 1
    ? {length: "m", speed: "m/s", impulse: "N·s", force: "N", energy: "J"}
    : {length: "u", speed: "u/s", impulse: "kg·u/s", force: "kg·u/s²", energy: "kg·u²/s²"};

/** @type {(seconds: number) => string} */
const formatTickLength = seconds => `${formatNumber(1000 * seconds)} ms`;

/** @type {(colour: Colour) => string} */
const cssColour = colour => `rgb(${colour[0]}, ${colour[1]}, ${colour[2]})`;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`The page lacks "${id}".`);
    return found;
}

/**
 * Strings become text nodes, never markup.
 * @type {(tag: string, ...children: (string | Node)[]) => HTMLElement}
 */
function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
}

/**
 * Leaves an element alone if it has that text, so that it is neither laid out nor read aloud again.
 * @type {(target: HTMLElement, text: string) => void}
 */
function setText(target, text) {
    if (target.textContent !== text) target.textContent = text;
}

/**
 * Gives a canvas one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 */
function matchScreen(canvas) {
    const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
    const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
}
