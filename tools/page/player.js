// The state of the replay, and the drawing of it. Nothing is drawn while nothing changes.
"use strict";

/** @type {(run: Run, dt: number) => string} */
const describeRun = (run, dt) => [
    `${run.dimension}D`,
    `${run.bodies.length.toLocaleString("en")} ${run.bodies.length === 1 ? "body" : "bodies"}`,
    run.backend,
    `tick of ${formatTickLength(dt)}`,
    ...run.lengthUnit === 1 ? [] : [`${formatNumber(run.lengthUnit)} u = 1 m`],
].join(" · ");

class Player {
    constructor() {
        this.recording = new Recording();
        const {run, units, samples} = this.recording, meshes = this.meshes = buildMeshes(run);
        this.camera = new Camera(byId("view", HTMLCanvasElement), run.dimension);
        /** @type {Renderer | null} null without WebGL; the plots and the inspector work regardless */
        this.renderer = null;
        this.plots = [new Plot("energy", units.energy, samples), new Plot("overlap", units.length, samples),
                      new Plot("time", "ms", samples)];
        this.action = findAction(this.recording, meshes);
        const sizes = meshes.filter(mesh => !mesh.nonDynamic).flatMap(mesh => mesh.bodies.map(() => diagonal(mesh)));
        this.bodySize = (sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1.5) / 1.5;

        /** @type {Set<Overlay>} */
        this.shown = new Set();
        // A non-dynamic body made of many solids is likely to be a container.
        const solids = run.bodies.map(body => body.type === DYNAMIC || body.sensor ? 0 : body.shapes.filter(
            index => !isSurface(run.shapes[index])).length);
        if (run.dimension === 3 && solids.some(count => count >= 4)) this.shown.add("glass");
        /** @type {Choice | null} */
        this.chosen = null;
        this.time = this.recording.poses.ticks[0]; // in ticks; between frames only while playing
        this.playing = false;
        this.clock = 0; // when `time` last advanced, in milliseconds
        this.drawIsDue = false;
        this.panelsKey = "";
    }

    /** Also after a lost context comes back, since it has none of the old one's objects. */
    startDrawing() {
        try {
            this.renderer = new Renderer(this.camera, this.meshes, this.recording.run.bodies.length);
        } catch (fault) {
            return this.stopDrawing(fault instanceof Error ? fault.message : String(fault));
        }
        setText(byId("alert", HTMLElement), this.recording.describeFault());
        this.panelsKey = "";
        this.redraw();
    }

    /** @param {string} why */
    stopDrawing(why) {
        this.renderer = null;
        setText(byId("alert", HTMLElement), `${why} ${this.recording.describeFault()}`);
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

    /** @param {Choice | null} chosen */
    select(chosen) {
        this.chosen = chosen;
        this.draw();
        const inspector = byId("inspector", HTMLElement), panels = byId("panels", HTMLElement);
        const top = inspector.getBoundingClientRect().top - panels.getBoundingClientRect().top;
        if (chosen !== null && (top < 0 || top > 0.75 * panels.clientHeight)) panels.scrollTop += top - 10;
    }

    /**
     * A body that is not dynamic counts as larger than any that is.
     * @param {number} id
     */
    sizeOf(id) {
        const mesh = this.meshes.find(one => !one.nonDynamic && one.bodies.includes(id));
        return mesh ? diagonal(mesh) : Number.MAX_VALUE;
    }

    /**
     * The deepest pair is usually inside a pile, so in 3D the dynamic bodies in front of a selected pair are left out.
     * @param {Float32Array} poses
     */
    cutAway(poses) {
        const {chosen, camera, recording} = this;
        if (chosen?.partner === undefined || camera.flat) return poses;
        const shown = poses.slice(), centre = poseOf(poses, chosen.id).position, back = camera.axes[2];
        const radius = 2 * this.sizeOf(chosen.id);
        recording.run.bodies.forEach((body, id) => {
            if (body.type !== DYNAMIC || id === chosen.id || id === chosen.partner) return;
            const offset = add(poseOf(poses, id).position, centre, -1);
            if (dot(offset, back) > 0 && Math.hypot(...cross(offset, back)) < radius)
                shown[id * POSE_FLOATS + POSE_STATE] = REMOVED;
        });
        return shown;
    }

    /**
     * Of a pair, it selects the smaller dynamic body and looks at their deepest point.
     * @param {Destination} destination
     */
    visit({tick = this.time, bodies}) {
        this.seek(tick);
        if (!bodies) return;
        const {recording} = this;
        const [id, partner] = [...bodies].sort((a, b) => this.sizeOf(a) - this.sizeOf(b));
        const contacts = recording.details.has(this.time) ? recording.details.at(this.time).contacts : [];
        const [deepest] = contacts.filter(({a, b}) => bodies.includes(a) && bodies.includes(b))
            .flatMap(contact => contact.points).sort((one, other) => one.separation - other.separation);
        const pose = poseOf(recording.posesAt(this.time), id);
        // The origin of scenery may be far from all of it.
        if (deepest || (pose.state !== REMOVED && recording.run.bodies[id].type === DYNAMIC))
            this.camera.focus(deepest?.position ?? pose.position, this.sizeOf(id));
        this.select({id, partner});
    }

    fit() {
        this.camera.fit(this.action);
        this.redraw();
    }

    redraw() {
        if (!this.drawIsDue) {
            requestAnimationFrame(() => {
                this.drawIsDue = false;
                if (this.playing) this.advance();
                this.draw();
            });
        }
        this.drawIsDue = true;
    }

    advance() {
        const now = performance.now(), speed = Number(byId("speed", HTMLSelectElement).value);
        this.time += speed * (now - this.clock) / 1000 / (this.recording.sampleAt(this.time + 1).dt || 1 / 60);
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
        const {recording, shown, chosen} = this;
        const detailTick = showsContacts(shown) || chosen !== null ? nearestOf(recording.details.ticks, tick) : null;
        const isCurrent = detailTick === tick || (this.playing && Math.abs((detailTick ?? -1) - tick) <= 0.5);
        const joints = recording.run.joints.length;
        const key = JSON.stringify([detailTick, isCurrent, chosen, Array.from(shown), joints > 0 ? tick : 0]);
        if (key === this.panelsKey) return;
        this.panelsKey = key;
        const details = detailTick === null ? null : recording.details.at(detailTick);
        const marks = details && isCurrent ? buildMarks(details, shown, chosen?.id, this.bodySize) : {lines: [], dots: []};
        addJointMarks(marks, recording.run, poses);
        this.renderer?.setMarks(marks);
        showLegend(recording, details, shown, chosen);
        showInspector(recording, details, chosen);
        for (const overlay of OVERLAYS)
            byId(`show-${overlay}`, HTMLButtonElement).setAttribute("aria-pressed", String(shown.has(overlay)));
    }

    draw() {
        const {recording, renderer, shown, ticks} = this, {run} = recording;
        const tick = showsContacts(shown) ? ticks[indexAtOrBefore(ticks, this.time)] : this.time;
        const poses = recording.posesAt(tick), sample = recording.sampleAt(tick);
        this.updatePanels(tick, poses);
        if (renderer) {
            renderer.glass = shown.has("glass");
            renderer.setBodies(this.cutAway(poses), bodyColours(run, poses, shown, this.chosen));
            renderer.draw(clamp(0.25 * this.bodySize / this.camera.pixelSize, 2.5, 9), this.chosen?.id);
        }
        for (const plot of this.plots) plot.draw(tick, sample);
        showDeepestPair(run, sample);
        setText(byId("facts", HTMLElement), describeRun(run, sample.dt));
        setText(byId("play", HTMLElement), this.playing ? "Pause" : "Play");
        setText(byId("tick", HTMLElement), `tick ${Math.floor(tick)} of ${run.ticks}`);
        byId("scrub", HTMLInputElement).value = String(indexAtOrBefore(recording.poses.ticks, this.time));
    }
}
