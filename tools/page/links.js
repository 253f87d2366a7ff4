// Buttons that lead to a body, a pair or a tick. Each holds its destination, so one handler serves them all.
"use strict";

/** @typedef {{tick?: number, bodies?: number[]}} Destination one body, or the two of a contact */

/** @type {(button: HTMLButtonElement, label: string, destination: Destination | null) => HTMLButtonElement} */
function setLink(button, label, destination) {
    setText(button, label);
    button.disabled = destination === null;
    button.value = JSON.stringify(destination);
    return button;
}

/** @type {(label: string, destination: Destination) => HTMLElement} */
const link = (label, destination) =>
    setLink(Object.assign(document.createElement("button"), {className: "link"}), label, destination);

/** @type {(run: Run, id: number) => HTMLElement | string} */
const bodyLink = (run, id) => run.bodies[id] ? link(run.bodies[id].name, {bodies: [id]}) : "a body that is not shown";

/** @type {(event: Event) => Destination | null} null unless the event is on a link */
const destinationOf = ({target}) =>
    target instanceof HTMLButtonElement && target.className === "link" ? JSON.parse(target.value) : null;
