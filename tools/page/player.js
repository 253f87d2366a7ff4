// The state of the replay, and the drawing of it. Nothing is drawn while nothing changes.
"use strict";

class Player {
    constructor() {
        this.recording = new Recording();
        const run = this.recording.run, meshes = buildMeshes(run);
        this.camera = new Camera(byId("view", HTMLCanvasElement), run.dimension);
        this.renderer = new Renderer(this.camera, meshes, run.bodies.length);
        this.plots = Object.keys(PLOTS).map(name => new Plot(name, run.samples));
        this.action = findAction(this.recording, meshes);
        const sizes = meshes.filter(mesh => !mesh.nonDynamic).flatMap(mesh => mesh.bodies.map(() => diagonal(mesh)));
        this.bodySize = (sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1.5) / 1.5;

        /** @type {Set<Overlay>} */
        this.shown = new Set();
        // A non-dynamic body made of many solids is likely to be a container.
        const solids = run.bodies.map(body => body.type === DYNAMIC || body.sensor ? 0 : body.shapes.filter(
            index => !isSurface(run.shapes[index])).length);
        if (run.dimension === 3 && solids.some(count => count >= 4)) this.shown.add("glass");
        /** @type {number | null} */
        this.selected = null;
        this.time = this.recording.poses.ticks[0]; // in ticks; between frames only while playing
        this.playing = false;
        this.clock = 0; // when `time` last advanced, in milliseconds
        this.drawIsDue = false;
        this.panelsKey = "";
        this.camera.fit(this.action);
    }

    /** The ticks that can be shown: with contacts on, only those that have them. */
    get ticks() { return showsContacts(this.shown) ? this.recording.details.ticks : this.recording.poses.ticks; }

    /** @param {number} tick */
    seek(tick) {
        this.playing = false;
        this.time = nearestOf(this.ticks, tick);
        this.redraw();
    }

    /** @param {number} frames */
    step(frames) {
        const ticks = this.ticks;
        this.seek(ticks[clamp(indexAtOrBefore(ticks, this.time) + frames, 0, ticks.length - 1)]);
    }

    togglePlaying() {
        if (this.playing) return this.seek(this.time);
        if (this.time >= this.ticks[this.ticks.length - 1]) this.time = this.ticks[0];
        this.playing = true;
        this.clock = performance.now();
        this.redraw();
    }

    /** @param {Overlay} overlay */
    toggle(overlay) {
        if (!this.shown.delete(overlay)) this.shown.add(overlay);
        // Both of these colour the points.
        if (overlay === "colours") this.shown.delete("matched");
        if (overlay === "matched") this.shown.delete("colours");
        if (this.playing) this.redraw();
        else this.seek(this.time);
    }

    /** @param {number | null} id */
    select(id) {
        this.selected = id;
        this.redraw();
    }

    fit() {
        this.camera.fit(this.action);
        this.redraw();
    }

    redraw() {
        if (!this.drawIsDue) requestAnimationFrame(() => this.draw());
        this.drawIsDue = true;
    }

    advance() {
        const now = performance.now(), speed = Number(byId("speed", HTMLSelectElement).value);
        this.time += speed * (now - this.clock) / 1000 / (this.recording.run.dt || 1 / 60);
        this.clock = now;
        if (this.time >= this.ticks[this.ticks.length - 1]) this.seek(this.time);
        this.redraw();
    }

    /**
     * Overlays and the inspector are rebuilt only when what they show changes.
     * @param {number} tick
     * @param {Float32Array} poses
     */
    updatePanels(tick, poses) {
        const {recording, shown, selected} = this;
        const detailTick = showsContacts(shown) || selected !== null ? nearestOf(recording.details.ticks, tick) : null;
        const isCurrent = detailTick === tick || (this.playing && Math.abs((detailTick ?? -1) - tick) <= 0.5);
        const joints = recording.run.joints.length;
        const key = JSON.stringify([detailTick, isCurrent, selected, Array.from(shown), joints > 0 ? tick : 0]);
        if (key === this.panelsKey) return;
        this.panelsKey = key;
        const details = detailTick === null ? null : recording.details.at(detailTick);
        const marks = details && isCurrent ? buildMarks(details, shown, selected, this.bodySize) : {lines: [], dots: []};
        addJointMarks(marks, recording.run, poses);
        this.renderer.setMarks(marks);
        showLegend(details, shown, joints);
        showInspector(recording, details, selected);
        for (const overlay of OVERLAYS)
            byId(`show-${overlay}`, HTMLButtonElement).setAttribute("aria-pressed", String(shown.has(overlay)));
    }

    draw() {
        this.drawIsDue = false;
        if (this.playing) this.advance();
        const {recording, shown, ticks} = this;
        const tick = showsContacts(shown) ? ticks[indexAtOrBefore(ticks, this.time)] : this.time;
        const poses = recording.posesAt(tick);
        this.updatePanels(tick, poses);
        this.renderer.glass = shown.has("glass");
        this.renderer.setBodies(poses, bodyColours(recording.run, poses, shown, this.selected));
        this.renderer.draw(clamp(0.25 * this.bodySize / this.camera.pixelSize, 2.5, 9));
        for (const plot of this.plots) plot.draw(tick);
        byId("play", HTMLButtonElement).textContent = this.playing ? "Pause" : "Play";
        byId("scrub", HTMLInputElement).value = String(indexAtOrBefore(recording.poses.ticks, this.time));
        byId("tick", HTMLOutputElement).value = `tick ${Math.floor(tick)} of ${recording.run.ticks}`;
    }
}
