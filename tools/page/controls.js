// Connects the pointer, the keyboard and the buttons to a player, and starts it.
"use strict";

/** @type {(event: PointerEvent) => number} in pixels; a press that moves further is a drag */
const slackOf = event => event.pointerType === "mouse" ? 4 : 10;

/** @type {(event: PointerEvent) => number} in pixels; a click this near to a body selects it */
const reachOf = event => event.pointerType === "mouse" ? 8 : 20;

/** @param {Player} player */
function connectView(player) {
    const {camera} = player, view = camera.canvas;
    /** @type {Map<number, {x: number, y: number}>} */
    const pointers = new Map();
    let travel = 0;
    view.onpointerdown = event => {
        view.setPointerCapture(event.pointerId);
        travel = pointers.size > 0 ? Infinity : 0;
        pointers.set(event.pointerId, {x: event.offsetX, y: event.offsetY});
    };
    view.onpointermove = event => {
        const from = pointers.get(event.pointerId), to = {x: event.offsetX, y: event.offsetY};
        if (!from) return;
        const other = Array.from(pointers.values()).find(pointer => pointer !== from);
        pointers.set(event.pointerId, to);
        travel += Math.hypot(to.x - from.x, to.y - from.y);
        if (other) {
            const [before, after] = [from, to].map(end => Math.hypot(end.x - other.x, end.y - other.y) || 1);
            camera.zoom(before / after, other.x, other.y);
        } else if (camera.flat || event.shiftKey || event.buttons !== 1) camera.pan(to.x - from.x, to.y - from.y);
        else camera.orbit(to.x - from.x, to.y - from.y);
        player.redraw();
    };
    view.onpointerup = event => {
        if (!pointers.delete(event.pointerId) || travel >= slackOf(event) || event.button !== 0) return;
        const id = player.renderer?.pick(event.offsetX, event.offsetY, reachOf(event)) ?? null;
        player.select(id === null ? null : {id});
    };
    view.onpointercancel = event => pointers.delete(event.pointerId);
    view.oncontextmenu = event => event.preventDefault();
    view.addEventListener("wheel", event => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        camera.zoom(Math.exp(pixels / 500), event.offsetX, event.offsetY);
        player.redraw();
    }, {passive: false});
    view.addEventListener("webglcontextlost", event => {
        event.preventDefault(); // asks the browser to restore it
        player.stopDrawing("The browser has taken WebGL away. If the scene does not come back, reload the page.");
    });
    view.addEventListener("webglcontextrestored", () => player.startDrawing());
    new ResizeObserver(() => player.redraw()).observe(view);
}

/**
 * A mouse seeks as soon as it is pressed. A finger may be about to scroll, so it seeks once it has moved sideways, or
 * when it lifts. The style sheet leaves vertical drags to the browser, which then cancels the pointer.
 * @type {(player: Player, plot: Plot) => void}
 */
function connectPlot(player, plot) {
    const {canvas} = plot;
    /** @type {{pointer: number, x: number, y: number, scrubs: boolean} | null} */
    let press = null;
    canvas.onpointerdown = event => {
        const scrubs = event.pointerType === "mouse";
        press = event.isPrimary && event.button === 0
            ? {pointer: event.pointerId, x: event.clientX, y: event.clientY, scrubs} : null;
        canvas.setPointerCapture(event.pointerId);
        if (press?.scrubs) player.seek(plot.tickAt(event.offsetX));
    };
    canvas.onpointermove = canvas.onpointerup = event => {
        if (press?.pointer !== event.pointerId) return;
        const across = Math.abs(event.clientX - press.x), down = Math.abs(event.clientY - press.y);
        const isTap = event.type === "pointerup" && down < slackOf(event);
        if (isTap || across > Math.max(slackOf(event), down)) press.scrubs = true;
        if (press.scrubs) player.seek(plot.tickAt(event.offsetX));
    };
    canvas.onlostpointercapture = () => press = null;
}

/** @type {(event: KeyboardEvent) => boolean} whether the control that has the focus has its own use for a key */
const isForControl = ({target, key}) => target instanceof HTMLSelectElement ||
    (key === " " && target instanceof Element && target.matches("button, summary"));

/** @param {Player} player */
function connectButtons(player) {
    /** @type {[id: string, key: string, act: () => void][]} */
    const commands = [
        ["play", " ", () => player.togglePlaying()],
        ["back", "ArrowLeft", () => player.step(-1)],
        ["forward", "ArrowRight", () => player.step(1)],
        ["fit", "f", () => player.fit()],
        ["close", "Escape", () => player.select(null)],
    ];
    OVERLAYS.forEach((overlay, i) => commands.push([`show-${overlay}`, String(i + 1), () => player.toggle(overlay)]));
    for (const [id, , act] of commands) byId(id, HTMLButtonElement).onclick = act;
    document.onkeydown = event => {
        const command = commands.find(([, key]) => key === event.key);
        if (!command || isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        command[2]();
    };

    const scrub = byId("scrub", HTMLInputElement), ticks = player.recording.poses.ticks;
    scrub.max = String(ticks.length - 1);
    scrub.oninput = () => player.seek(ticks[scrub.valueAsNumber]);
    byId("panels", HTMLElement).onclick = event => {
        const destination = destinationOf(event);
        if (destination) player.visit(destination);
    };
}

function start() {
    const player = new Player(), {recording} = player, {run} = recording;
    document.title = `${run.title} · Abut replay`;
    Object.assign(byId("title", HTMLElement), {textContent: run.title, title: run.title});
    byId("notice", HTMLElement).textContent = recording.describeGaps();
    byId("show-glass", HTMLElement).hidden = run.dimension === 2;
    showPeakOverlap(recording);
    connectView(player);
    connectButtons(player);
    for (const plot of player.plots) connectPlot(player, plot);
    // The view has its final size only once the text around it is in place.
    setText(byId("facts", HTMLElement), describeRun(run, recording.samples[0].dt));
    player.startDrawing();
    player.fit();
}

// The scripts come before the recording, so that they run even if the file is cut short.
byId("alert", HTMLElement).textContent = "";
document.addEventListener("DOMContentLoaded", () => {
    try {
        start();
    } catch (fault) {
        byId("title", HTMLElement).textContent = "Abut replay";
        byId("alert", HTMLElement).textContent = fault instanceof Error ? fault.message : String(fault);
        console.error(fault);
    }
});
