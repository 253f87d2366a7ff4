// The binary blocks that the command wrote into the page. A block is decoded when it is shown.
"use strict";

/** @type {(source: Element) => boolean} a line break follows each script, unless the file ends inside it */
const isWhole = source => source.nextSibling !== null;

class BlockReader {
    /** @param {string} base64 */
    constructor(base64) {
        const text = atob(base64), bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
        this.view = new DataView(bytes.buffer);
        this.offset = 0;
    }

    get done() { return this.offset >= this.view.byteLength; }
    byte() { return this.view.getUint8(this.offset++); }
    id() { return this.byte() | this.byte() << 8 | this.byte() << 16; }
    count() { return this.view.getUint32((this.offset += 4) - 4, true); }
    float() { return this.view.getFloat32((this.offset += 4) - 4, true); }
    fraction() { return this.view.getInt16((this.offset += 2) - 2, true) / 32767; }

    /** @param {number} dimension */
    vector(dimension) { return [this.float(), this.float(), dimension === 3 ? this.float() : 0]; }
}

/**
 * The blocks of one kind, by tick, with the latest few kept decoded.
 * @template T
 */
class Blocks {
    /**
     * @param {string} kind
     * @param {(reader: BlockReader, tick: number) => T} decode
     */
    constructor(kind, decode) {
        this.sources = Array.from(document.querySelectorAll(`script.${kind}`)).filter(isWhole);
        this.ticks = this.sources.map(source => Number(source.getAttribute("data-tick")));
        this.decode = decode;
        /** @type {{tick: number, value: T}[]} */
        this.decoded = [];
    }

    /** @param {number} tick */
    has(tick) { return this.ticks[indexAtOrBefore(this.ticks, tick)] === tick; }

    /** @param {number} tick one of `ticks` */
    at(tick) {
        const source = this.sources[indexAtOrBefore(this.ticks, tick)];
        const entry = this.decoded.find(kept => kept.tick === tick) ??
            {tick, value: this.decode(new BlockReader(source.textContent ?? ""), tick)};
        this.decoded = [entry, ...this.decoded.filter(kept => kept !== entry).slice(0, 2)];
        return entry.value;
    }
}
