// Connects the pointer, the keyboard and the buttons to a player, and starts it.
"use strict";

const CLICK_PIXELS = 4; // a press that moves further is a drag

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
        if (pointers.delete(event.pointerId) && travel < CLICK_PIXELS && event.button === 0)
            player.select(player.renderer.pick(event.offsetX, event.offsetY));
    };
    view.onpointercancel = event => pointers.delete(event.pointerId);
    view.oncontextmenu = event => event.preventDefault();
    view.addEventListener("wheel", event => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        camera.zoom(Math.exp(pixels / 500), event.offsetX, event.offsetY);
        player.redraw();
    }, {passive: false});
    new ResizeObserver(() => player.redraw()).observe(view);
}

/** @param {Player} player */
function connectButtons(player) {
    /** @type {[id: string, key: string, act: () => void][]} */
    const commands = [
        ["play", " ", () => player.togglePlaying()],
        ["back", "ArrowLeft", () => player.step(-1)],
        ["forward", "ArrowRight", () => player.step(1)],
        ["fit", "f", () => player.fit()],
    ];
    OVERLAYS.forEach((overlay, i) => commands.push([`show-${overlay}`, String(i + 1), () => player.toggle(overlay)]));
    for (const [id, , act] of commands) byId(id, HTMLButtonElement).onclick = act;
    document.onkeydown = event => {
        const command = commands.find(([, key]) => key === event.key);
        if (event.key === "Escape") player.select(null);
        if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        command[2]();
    };

    const scrub = byId("scrub", HTMLInputElement), ticks = player.recording.poses.ticks;
    scrub.max = String(ticks.length - 1);
    scrub.oninput = () => player.seek(ticks[scrub.valueAsNumber]);
    for (const plot of player.plots) {
        plot.canvas.onpointerdown = plot.canvas.onpointermove = event => {
            if (event.buttons === 1) player.seek(plot.tickAt(event.offsetX));
        };
    }
}

function start() {
    const player = new Player(), run = player.recording.run;
    document.title = `${run.title} · Abut replay`;
    byId("title", HTMLElement).textContent = run.title;
    byId("facts", HTMLElement).textContent =
        `${run.dimension}D · ${run.bodies.length.toLocaleString("en")} bodies · ${run.backend}`;
    byId("notice", HTMLElement).textContent = player.recording.describeGaps();
    byId("show-glass", HTMLElement).hidden = run.dimension === 2;
    connectView(player);
    connectButtons(player);
    player.redraw();
}

try {
    start();
} catch (fault) {
    byId("title", HTMLElement).textContent = fault instanceof Error ? fault.message : String(fault);
    throw fault;
}
