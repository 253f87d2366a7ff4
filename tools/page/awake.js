// Why a body is awake and what woke it, in words. The numbers are those of abut/sleep.h.
"use strict";

/**
 * @typedef {object} Wakefulness
 * @property {number} reason an abut_awake_reason
 * @property {number} restless the body of the island that has that reason
 * @property {number} driver the joint or the other body in that reason
 * @property {number} amount a speed, or the seconds at rest
 * @property {number} cause an abut_wake_cause
 * @property {number} disturbed the body of the island that was disturbed first
 * @property {number} disturber the joint or the body that disturbed it
 * @property {number} ticks since then, other than paused ones
 *
 * @typedef {(string | Node)[]} Phrase
 */

/** @type {(reader: BlockReader) => Map<number, Wakefulness>} by body */
function decodeAwake(reader) {
    const bodies = new Map();
    while (!reader.done) {
        bodies.set(reader.id(), {
            reason: reader.byte(), restless: reader.id(), driver: reader.id(), amount: reader.float(),
            cause: reader.byte(), disturbed: reader.id(), disturber: reader.id(), ticks: reader.count(),
        });
        reader.byte(); // spare
    }
    return bodies;
}

/** @type {(recording: Recording, why: Wakefulness) => Phrase} said of the restless body */
function reasonPhrase({run, units}, {reason, driver, amount}) {
    const speed = `${formatNumber(amount, 3)} ${units.speed}`;
    switch (reason) {
    case 1: return ["has sleep turned off"];
    case 2: return [`is driven by the motor of joint ${driver}`];
    case 3: return ["has a conveyor belt contact with ", bodyLink(run, driver)];
    case 4: return ["touches or is tied to ", bodyLink(run, driver), ", which moves"];
    case 5: return ["was passed to abut_wake or abut_forget for this tick"];
    case 6: return [`moves at ${speed}`];
    case 7: return [`is being pushed out of an overlap at ${speed}`];
    case 8: return [`is slow, at ${speed}, but its velocity is still changing`];
    case 9: return [`has been at rest for only ${formatNumber(amount, 3)} s`];
    default: return [`has reason ${reason}`];
    }
}

/** @type {(run: Run, why: Wakefulness, subject: string | Node) => Phrase} */
function causePhrase(run, {cause, disturber}, subject) {
    const other = bodyLink(run, disturber);
    switch (cause) {
    case 1: return ["sleep was turned off"];
    case 2: return ["gravity changed"];
    case 3: return [subject, " was passed to abut_wake or abut_forget, or got a new shape"];
    case 4: return [subject, " was changed by the caller"];
    case 5: return [other, " was removed or set aside"];
    case 6: return [`joint ${disturber} was added, changed or removed`];
    case 7: return [subject, " touched ", other, " with a shape that was destroyed or replaced"];
    case 8: return [subject, " was touched by ", other];
    case 9: return [subject, " was tied to ", other, ", which was awake or moving"];
    case 10: return [subject, " lost its contact with ", other];
    case 11: return [subject, " had a contact with ", other, " whose material or shape changed"];
    default: return [subject, ` had cause ${cause}`];
    }
}

/**
 * Which tick was `ticks` before another depends on the pauses between, so it is named only if all have frames.
 * @type {(recording: Recording, tick: number, ticks: number) => Phrase}
 */
function agoPhrase({poses, frameSamples}, tick, ticks) {
    let at = tick, left = ticks;
    for (let frame = indexAtOrBefore(poses.ticks, tick); poses.ticks[frame] === at; frame--, at--) {
        if (frameSamples[frame].dt > 0 && left-- === 0) return ["in ", link(`tick ${at}`, {tick: at})];
    }
    return [`${ticks} tick${ticks === 1 ? "" : "s"} ago`];
}

/** @type {(recording: Recording, tick: number, id: number) => HTMLElement[]} for a dynamic body that is awake */
function describeWakefulness(recording, tick, id) {
    const {run, awake, details} = recording;
    if (!awake.has(tick)) {
        const mayBeLost = recording.isCutShort && tick === details.ticks[details.ticks.length - 1];
        return tick === 0 || mayBeLost ? [] : [element("p", "It is awake because sleep is off.")];
    }
    const why = awake.at(tick).get(id);
    if (!why) return [];
    /** @type {(body: number) => string | Node} */
    const subject = body => body === id ? "it" : element("span", bodyLink(run, body), ", in its island,");
    const reason = element("p", "It is awake because ", subject(why.restless), " ", ...reasonPhrase(recording, why), ".");
    if (why.cause === 0) return [reason, element("p", "It has not slept in this run.")];
    const cause = causePhrase(run, why, subject(why.disturbed));
    return [reason, element("p", "It woke ", ...agoPhrase(recording, tick, why.ticks), ", when ", ...cause, ".")];
}
