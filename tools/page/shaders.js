// The WebGL programs: one for bodies, which it places from textures, and one for overlays.
"use strict";

const BODIES_A_ROW = 1024; // of those textures

// How the body program paints.
const PAINT_FACES = 0, PAINT_EDGES = 1, PAINT_GLASS = 2, PAINT_OUTLINE = 3, PAINT_IDS = 4;

const SHADER_START = `#version 300 es
precision highp float;
precision highp int;
uniform mat4 projection;
uniform vec3 target;
`;

const BODY_VERTEX_SHADER = `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in float body;
uniform highp sampler2D poses;
uniform sampler2D colours;
uniform int paint;
uniform int only; // the one body to draw, or -1
uniform vec3 light;
uniform float edgeStrength;
out vec4 colour;

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    int id = int(body);
    ivec2 cell = ivec2(id % ${BODIES_A_ROW}, id / ${BODIES_A_ROW});
    vec4 place = texelFetch(poses, ivec2(2 * cell.x, cell.y), 0);
    vec4 turn = normalize(texelFetch(poses, ivec2(2 * cell.x + 1, cell.y), 0));
    gl_Position = projection * vec4(place.xyz - target + rotate(turn, corner), 1.0);
    if (int(place.w) == ${REMOVED} || (only >= 0 && id != only)) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);

    vec3 facing = rotate(turn, normal), tint = texelFetch(colours, cell, 0).rgb;
    vec3 lit = tint * (0.5 + 0.14 * facing.y + 0.5 * max(dot(facing, light), 0.0));
    if (paint == ${PAINT_FACES}) colour = vec4(lit, 1.0);
    if (paint == ${PAINT_EDGES}) colour = vec4(0.35 * tint, edgeStrength);
    if (paint == ${PAINT_GLASS}) colour = vec4(1.5 * lit, 0.045);
    if (paint == ${PAINT_OUTLINE}) colour = vec4(1.7 * tint, edgeStrength);
    if (paint == ${PAINT_IDS}) colour = vec4(vec3(ivec3(id + 1) >> ivec3(0, 8, 16) & 255) / 255.0, 1.0);
}`;

const BODY_FRAGMENT_SHADER = `
in vec4 colour;
out vec4 pixel;
void main() { pixel = colour; }`;

const MARK_VERTEX_SHADER = `
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 tint;
uniform float size;
out vec3 colour;
void main() {
    gl_Position = projection * vec4(place - target, 1.0);
    gl_PointSize = size / max(gl_Position.w, 0.5);
    colour = tint / 255.0;
}`;

// A size of 0 draws lines; any other draws dots with a dark rim.
const MARK_FRAGMENT_SHADER = `
uniform float size;
in vec3 colour;
out vec4 pixel;
void main() {
    float outward = size > 0.0 ? length(2.0 * gl_PointCoord - 1.0) : 0.0;
    if (outward > 1.0) discard;
    pixel = vec4(size > 5.0 && outward > 0.75 ? 0.2 * colour : colour, 1.0);
}`;

class Program {
    /**
     * @param {WebGL2RenderingContext} gl
     * @param {string} vertexSource
     * @param {string} fragmentSource
     */
    constructor(gl, vertexSource, fragmentSource) {
        const program = gl.createProgram();
        const shaders = [gl.createShader(gl.VERTEX_SHADER), gl.createShader(gl.FRAGMENT_SHADER)];
        shaders.forEach((shader, stage) => {
            if (!program || !shader) return;
            gl.shaderSource(shader, SHADER_START + (stage === 0 ? vertexSource : fragmentSource));
            gl.compileShader(shader);
            gl.attachShader(program, shader);
        });
        if (program) gl.linkProgram(program);
        if (!program || !gl.getProgramParameter(program, gl.LINK_STATUS))
            throw new Error(`WebGL refused a shader. ${shaders.map(one => one && gl.getShaderInfoLog(one)).join("")}`);
        this.gl = gl;
        this.program = program;
        /** @type {Map<string, WebGLUniformLocation | null>} */
        this.uniforms = new Map();
    }

    /** @param {string} name */
    uniform(name) {
        if (!this.uniforms.has(name)) this.uniforms.set(name, this.gl.getUniformLocation(this.program, name));
        return this.uniforms.get(name) ?? null;
    }

    /** @param {Camera} camera */
    use(camera) {
        this.gl.useProgram(this.program);
        this.gl.uniformMatrix4fv(this.uniform("projection"), true, camera.projection);
        this.gl.uniform3fv(this.uniform("target"), [...camera.target]);
    }
}
