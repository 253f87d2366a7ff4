// The plots over the run, with a cursor at the tick shown, and the pairs that overlap the most.
"use strict";

/**
 * @typedef {object} Series
 * @property {"kinetic" | "total" | "overlap" | "milliseconds"} value
 * @property {"tick" | "deepestTick" | "slowestTick"} when which of a sample's ticks had that value
 * @property {string} label
 * @property {Colour} ink
 */

/** @type {Record<string, Series[]>} */
const PLOTS = {
    energy: [{value: "kinetic", when: "tick", label: "kinetic ", ink: BODY_COLOURS[0]},
             {value: "total", when: "tick", label: "total ", ink: BODY_COLOURS[2]}],
    overlap: [{value: "overlap", when: "deepestTick", label: "", ink: INK.touching}],
    time: [{value: "milliseconds", when: "slowestTick", label: "", ink: BODY_COLOURS[3]}],
};

class Plot {
    /**
     * @param {string} name
     * @param {string} unit
     * @param {Sample[]} samples
     */
    constructor(name, unit, samples) {
        this.canvas = byId(`${name}-plot`, HTMLCanvasElement);
        this.readout = byId(`${name}-value`, HTMLOutputElement);
        byId(`${name}-label`, HTMLElement).append(`, ${unit}`);
        this.series = PLOTS[name];
        this.samples = samples;
        this.firstTick = samples[0].tick;
        this.span = samples[samples.length - 1].tick - this.firstTick || 1;
        const values = samples.flatMap(sample => this.series.map(series => sample[series.value])).filter(isFinite);
        this.low = Math.min(0, ...values);
        this.high = Math.max(0, ...values);
    }

    /** @param {number} x in pixels */
    tickAt(x) { return this.firstTick + this.span * (x - 1) / (this.canvas.clientWidth - 2); }

    /** @type {(tick: number, shown: Sample) => void} `shown` has the figures to print */
    draw(tick, shown) {
        matchScreen(this.canvas);
        const pen = this.canvas.getContext("2d"), {clientWidth: width, clientHeight: height} = this.canvas;
        if (!pen) return;
        /** @type {(at: number) => number} */
        const x = at => 1 + (width - 2) * (at - this.firstTick) / this.span;
        /** @type {(value: number) => number} */
        const y = value => height - 4 - (height - 8) * (value - this.low) / (this.high - this.low || 1);
        pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        pen.clearRect(0, 0, width, height);
        pen.fillStyle = cssColour(INK.static);
        pen.fillRect(0, y(0), width, 0.5);
        for (const {value, when, ink} of this.series) {
            pen.strokeStyle = cssColour(ink);
            pen.beginPath();
            for (const sample of this.samples) pen.lineTo(x(sample[when]), y(sample[value]));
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

        this.readout.replaceChildren(...this.series.map(({value, label, ink}) => {
            const figure = element("span", ` ${label}${formatNumber(shown[value], 3)}`);
            figure.style.color = cssColour(ink);
            return figure;
        }));
    }
}

/** @type {(run: Run, sample: Sample) => string} */
const pairName = (run, sample) => sample.pair.map(id => run.bodies[id]?.name).join(" and ");

/** @type {(run: Run, sample: Sample) => void} */
function showDeepestPair(run, sample) {
    const button = byId("deepest", HTMLButtonElement);
    if (sample.overlap > 0) setLink(button, pairName(run, sample), {tick: sample.tick, bodies: sample.pair});
    else setLink(button, "nothing overlaps", null);
}

/** @param {Recording} recording */
function showPeakOverlap({run, samples, details}) {
    const peak = samples.reduce((worst, sample) => worst.overlap >= (sample.overlap || 0) ? worst : sample);
    const button = byId("peak", HTMLButtonElement), tick = peak.deepestTick;
    if (!(peak.overlap > 0)) {
        setLink(button, "nothing overlaps", null);
        return;
    }
    setLink(button, `${formatNumber(peak.overlap, 3)} at tick ${tick}: ${pairName(run, peak)}`, {tick, bodies: peak.pair});
    if (details.has(tick)) return;
    byId("peak-remark", HTMLElement).append(
        "That tick is thinned out. A page made with ", element("code", `--from ${tick}`), " has it.");
}
