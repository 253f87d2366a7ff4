// Draws bodies with WebGL 2. Poses and colours are textures, so a frame costs one upload and a draw a mesh.
"use strict";

const BACKGROUND = [16, 19, 26];
const VERTEX_FLOATS = 6; // two vectors, for bodies and overlays alike

/** @typedef {{mesh: Mesh, layout: WebGLVertexArrayObject | null, width: number}} Batch */

/**
 * Fills a buffer with vertices, as attributes 0 and 1.
 * @type {(gl: WebGL2RenderingContext, buffer: WebGLBuffer | null, vertices: number[]) => void}
 */
function loadVertices(gl, buffer, vertices) {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
    for (const attribute of [0, 1]) {
        gl.enableVertexAttribArray(attribute);
        gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 4 * VERTEX_FLOATS, 12 * attribute);
    }
}

class Renderer {
    /**
     * @param {Camera} camera
     * @param {Mesh[]} meshes
     * @param {number} bodyCount
     */
    constructor(camera, meshes, bodyCount) {
        const gl = camera.canvas.getContext("webgl2", {alpha: false});
        if (!gl) throw new Error("Drawing the scene needs WebGL 2, which this browser lacks or has turned off.");
        this.gl = gl;
        this.camera = camera;
        this.bodyProgram = new Program(gl, BODY_VERTEX_SHADER, BODY_FRAGMENT_SHADER);
        this.markProgram = new Program(gl, MARK_VERTEX_SHADER, MARK_FRAGMENT_SHADER);
        this.batches = meshes.map(mesh => this.makeBatch(mesh));
        this.rows = Math.floor(bodyCount / BODIES_A_ROW) + 1;
        this.poses = new Float32Array(this.rows * BODIES_A_ROW * POSE_FLOATS);
        this.colours = new Uint8Array(this.rows * BODIES_A_ROW * 4);
        for (const slot of [gl.TEXTURE0, gl.TEXTURE1]) {
            gl.activeTexture(slot);
            gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        }
        this.marks = {layout: gl.createVertexArray(), buffer: gl.createBuffer(), lineEnds: 0, dots: 0};
        this.glass = false;
    }

    /** @type {(mesh: Mesh) => Batch} */
    makeBatch(mesh) {
        const gl = this.gl, layout = gl.createVertexArray();
        gl.bindVertexArray(layout);
        loadVertices(gl, gl.createBuffer(), mesh.faces.concat(mesh.edges));
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(mesh.bodies), gl.STATIC_DRAW);
        gl.enableVertexAttribArray(2);
        gl.vertexAttribPointer(2, 1, gl.FLOAT, false, 0, 0);
        gl.vertexAttribDivisor(2, 1);
        return {mesh, layout, width: diagonal(mesh) / 1.5};
    }

    /** @type {(poses: Float32Array, colourOf: (id: number) => Colour) => void} */
    setBodies(poses, colourOf) {
        const gl = this.gl;
        this.poses.set(poses);
        for (let id = 0; id < poses.length / POSE_FLOATS; id++) this.colours.set(colourOf(id), 4 * id);
        gl.activeTexture(gl.TEXTURE0);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 2 * BODIES_A_ROW, this.rows, 0, gl.RGBA, gl.FLOAT, this.poses);
        gl.activeTexture(gl.TEXTURE1);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, BODIES_A_ROW, this.rows, 0, gl.RGBA, gl.UNSIGNED_BYTE,
                      this.colours);
    }

    /** @param {Marks} marks */
    setMarks({lines, dots}) {
        this.gl.bindVertexArray(this.marks.layout);
        loadVertices(this.gl, this.marks.buffer, lines.concat(dots));
        Object.assign(this.marks, {lineEnds: lines.length / VERTEX_FLOATS, dots: dots.length / VERTEX_FLOATS});
    }

    /** @type {(batch: Batch, paint: number, edgeStrength?: number) => void} */
    paint({mesh, layout}, paint, edgeStrength = 1) {
        const gl = this.gl, corners = mesh.faces.length / VERTEX_FLOATS;
        gl.bindVertexArray(layout);
        gl.uniform1i(this.bodyProgram.uniform("paint"), paint);
        gl.uniform1f(this.bodyProgram.uniform("edgeStrength"), edgeStrength);
        if (mesh.sheet || paint === PAINT_GLASS) gl.disable(gl.CULL_FACE);
        else gl.enable(gl.CULL_FACE);
        if (paint === PAINT_EDGES || paint === PAINT_OUTLINE || corners === 0)
            gl.drawArraysInstanced(gl.LINES, corners, mesh.edges.length / VERTEX_FLOATS, mesh.bodies.length);
        else gl.drawArraysInstanced(gl.TRIANGLES, 0, corners, mesh.bodies.length);
    }

    /** @param {Batch} batch */
    isGlass({mesh}) { return mesh.sensor || (this.glass && mesh.nonDynamic && !mesh.sheet); }

    /** @param {Colour} background */
    begin(background) {
        const gl = this.gl, [right, up, back] = this.camera.axes;
        gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
        gl.clearColor(background[0] / 255, background[1] / 255, background[2] / 255, 1);
        gl.depthMask(true);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        for (const feature of [gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
        if (!this.camera.flat) gl.enable(gl.DEPTH_TEST);
        gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
        gl.polygonOffset(1, 1);
        this.bodyProgram.use(this.camera);
        gl.uniform1i(this.bodyProgram.uniform("colours"), 1);
        gl.uniform1i(this.bodyProgram.uniform("only"), -1);
        const light = this.camera.flat ? back : unit(add(add(back, up, 0.9), right, -0.6));
        gl.uniform3fv(this.bodyProgram.uniform("light"), [...light]);
    }

    /**
     * @param {number} dotSize in pixels
     * @param {number} [selected] a body, whose outline shows through the others if it is dynamic
     */
    draw(dotSize, selected) {
        const gl = this.gl;
        matchScreen(this.camera.canvas);
        this.begin(BACKGROUND);
        for (const batch of this.batches.filter(one => !this.isGlass(one))) {
            // Edges fade as a body shrinks on screen, or they would be all that is left of it.
            const strength = clamp((batch.width / this.camera.pixelSize - 3) / 16, 0, 0.8);
            if (batch.mesh.faces.length > 0) this.paint(batch, PAINT_FACES);
            if (batch.mesh.faces.length === 0) this.paint(batch, PAINT_OUTLINE);
            else if (strength > 0) this.paint(batch, PAINT_EDGES, batch.mesh.sheet ? 0.25 : strength);
        }
        gl.depthMask(false);
        for (const batch of this.batches.filter(one => this.isGlass(one))) {
            this.paint(batch, PAINT_GLASS);
            this.paint(batch, PAINT_OUTLINE, 0.3);
        }
        gl.disable(gl.DEPTH_TEST);
        if (selected !== undefined && !this.camera.flat) {
            gl.uniform1i(this.bodyProgram.uniform("only"), selected);
            for (const batch of this.batches.filter(({mesh}) => !mesh.nonDynamic && mesh.bodies.includes(selected)))
                this.paint(batch, PAINT_OUTLINE, 0.8);
        }
        // Contacts lie between bodies, so they are drawn over everything.
        this.markProgram.use(this.camera);
        gl.bindVertexArray(this.marks.layout);
        gl.uniform1f(this.markProgram.uniform("size"), 0);
        gl.drawArrays(gl.LINES, 0, this.marks.lineEnds);
        gl.uniform1f(this.markProgram.uniform("size"), dotSize * devicePixelRatio);
        gl.drawArrays(gl.POINTS, this.marks.lineEnds, this.marks.dots);
    }

    /**
     * Draws each body's id as its colour, off screen, and gives the nearest within `reach` pixels of a point.
     * A chain is one pixel wide, so it could not be hit otherwise.
     * @type {(x: number, y: number, reach: number) => number | null}
     */
    pick(x, y, reach) {
        const gl = this.gl, {width, height} = gl.canvas, frame = gl.createFramebuffer();
        const radius = Math.round(reach * devicePixelRatio), side = 2 * radius + 1, pixels = new Uint8Array(4 * side * side);
        gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
        const attachments = [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]];
        const buffers = attachments.map(([format, attachment]) => {
            const buffer = gl.createRenderbuffer();
            gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
            gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
            gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
            return buffer;
        });
        this.begin([0, 0, 0]);
        for (const batch of this.batches.filter(one => !this.isGlass(one))) this.paint(batch, PAINT_IDS);
        const column = Math.floor(x * devicePixelRatio), row = height - 1 - Math.floor(y * devicePixelRatio);
        gl.readPixels(column - radius, row - radius, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        buffers.forEach(buffer => gl.deleteRenderbuffer(buffer));
        gl.deleteFramebuffer(frame);
        let nearest = null, least = radius + 0.5;
        for (let at = 0; at < side * side; at++) {
            const id = (pixels[4 * at] | pixels[4 * at + 1] << 8 | pixels[4 * at + 2] << 16) - 1;
            const distance = Math.hypot(at % side - radius, Math.floor(at / side) - radius);
            if (id >= 0 && distance < least) [nearest, least] = [id, distance];
        }
        return nearest;
    }
}
