// A plot over the run of some columns of its samples, with a cursor at the tick shown.
"use strict";

/** @typedef {{column: number, label: string, ink: Colour}} Series */

/** @type {Record<string, Series[]>} */
const PLOTS = {
    energy: [{column: 1, label: "kinetic ", ink: BODY_COLOURS[0]}, {column: 2, label: "total ", ink: BODY_COLOURS[2]}],
    overlap: [{column: 3, label: "", ink: INK.touching}],
    time: [{column: 4, label: "", ink: BODY_COLOURS[3]}],
};

class Plot {
    /**
     * @param {string} name
     * @param {number[][]} samples
     */
    constructor(name, samples) {
        this.canvas = byId(`${name}-plot`, HTMLCanvasElement);
        this.readout = byId(`${name}-value`, HTMLOutputElement);
        this.series = PLOTS[name];
        this.samples = samples;
        this.ticks = samples.map(sample => sample[0]);
        this.span = this.ticks[this.ticks.length - 1] - this.ticks[0] || 1;
        const values = samples.flatMap(sample => this.series.map(series => sample[series.column]));
        this.low = Math.min(0, ...values);
        this.high = Math.max(0, ...values);
    }

    /** @param {number} x in pixels */
    tickAt(x) { return this.ticks[0] + this.span * x / this.canvas.clientWidth; }

    /** @param {number} tick */
    draw(tick) {
        matchScreen(this.canvas);
        const pen = this.canvas.getContext("2d"), {clientWidth: width, clientHeight: height} = this.canvas;
        if (!pen) return;
        /** @type {(at: number) => number} */
        const x = at => 1 + (width - 2) * (at - this.ticks[0]) / this.span;
        /** @type {(value: number) => number} */
        const y = value => height - 4 - (height - 8) * (value - this.low) / (this.high - this.low || 1);
        pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        pen.clearRect(0, 0, width, height);
        pen.fillStyle = cssColour(INK.static);
        pen.fillRect(0, y(0), width, 0.5);
        for (const {column, ink} of this.series) {
            pen.strokeStyle = cssColour(ink);
            pen.beginPath();
            for (const sample of this.samples) pen.lineTo(x(sample[0]), y(sample[column]));
            pen.stroke();
        }
        pen.fillStyle = cssColour(INK.apart);
        pen.fillRect(x(tick) - 0.5, 0, 1, height);
        pen.font = "10px system-ui, sans-serif";
        pen.textAlign = "right";
        Object.assign(pen, {strokeStyle: cssColour(BACKGROUND), lineWidth: 4, lineJoin: "round"});
        for (const [value, baseline] of [[this.high, 12], [this.low, height - 6]].filter(([end]) => end !== 0)) {
            pen.strokeText(formatNumber(value, 3), width - 5, baseline);
            pen.fillText(formatNumber(value, 3), width - 5, baseline);
        }
        pen.lineWidth = 1;

        const sample = this.samples[indexAtOrBefore(this.ticks, tick)];
        this.readout.replaceChildren(...this.series.map(({column, label, ink}) => {
            const value = element("span", ` ${label}${formatNumber(sample[column], 3)}`);
            value.style.color = cssColour(ink);
            return value;
        }));
    }
}
