// Draws scenes with WebGL 2, into parts of one canvas that is never shown.

import { VERTEX_BYTES, type Mask, type Text } from '../core/frame.js';
import type { Artwork, Picture } from './artwork.js';
import type { Scene } from './scene.js';
import type { Typesetter } from './typesetter.js';

const VERTEX_SHADER = `#version 300 es
uniform vec2 size;
layout(location=0) in vec2 position;
layout(location=1) in vec2 vertexUv;
layout(location=2) in vec4 vertexColor;
layout(location=3) in vec4 vertexDark;
out vec2 uv;
out vec4 color;
out vec3 dark;
void main() {
  uv = vertexUv;
  color = vertexColor;
  dark = vertexDark.rgb;
  gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D image;
in vec2 uv;
in vec4 color;
in vec3 dark;
out vec4 result;
void main() {
  vec4 texel = texture(image, uv);
  result = vec4(color.rgb * texel.rgb + dark * (texel.a - texel.rgb), texel.a) * color.a;
}`;

export class WebGlRenderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #size: WebGLUniformLocation | null;
  readonly #vertices: WebGLBuffer;
  /** For masks and texts, whose vertices are made here. */
  readonly #looseVertices: WebGLBuffer;
  readonly #white: WebGLTexture;
  readonly #textures = new Map<Picture, WebGLTexture>();
  readonly maxSide: number;

  /** Null where there is no WebGL 2. */
  static create(onLost: () => void): WebGlRenderer | null {
    const canvas = document.createElement('canvas');
    const gl = canvas.getContext('webgl2', { antialias: true, depth: false, stencil: true });
    if (!gl || gl.isContextLost()) return null;
    canvas.addEventListener('webglcontextlost', onLost);
    return new WebGlRenderer(gl, canvas);
  }

  private constructor(
    gl: WebGL2RenderingContext,
    readonly canvas: HTMLCanvasElement,
  ) {
    this.#gl = gl;
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ] as const) {
      const shader = gl.createShader(type)!;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.#size = gl.getUniformLocation(program, 'size');
    this.maxSide = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
    [this.#vertices, this.#looseVertices, this.#white] = [gl.createBuffer(), gl.createBuffer(), gl.createTexture()];
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bindTexture(gl.TEXTURE_2D, this.#white);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(255));
    // Only texts need this: a bitmap is uploaded as it is.
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    for (const attribute of [0, 1, 2, 3]) gl.enableVertexAttribArray(attribute);
    gl.enable(gl.BLEND);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** Whether its canvas holds what has been drawn. If not, its context is lost, or the GPU had no room. */
  get isSound(): boolean {
    const [gl, { width, height }] = [this.#gl, this.canvas];
    return !gl.isContextLost() && gl.drawingBufferWidth === width && gl.drawingBufferHeight === height;
  }

  /** Draws a scene's clipped part, with the scene's top left corner at a pixel of the canvas. */
  draw(scene: Scene, left: number, top: number, typesetter: Typesetter): void {
    const gl = this.#gl;
    const { width, height } = scene.target.canvas;
    const [x, y, clipWidth, clipHeight] = scene.clip;
    const [r, g, b, a] = scene.background ?? [0, 0, 0, 0];
    gl.viewport(left, this.canvas.height - top - height, width, height);
    gl.scissor(left + x, this.canvas.height - top - y - clipHeight, clipWidth, clipHeight);
    gl.uniform2f(this.#size, width, height);
    gl.clearColor(r * a, g * a, b * a, a);
    gl.clear(gl.COLOR_BUFFER_BIT);

    const frame = scene.frame();
    if (!frame) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertices);
    gl.bufferData(gl.ARRAY_BUFFER, frame.vertices, gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, frame.indices, gl.STREAM_DRAW);
    let maskId: number | undefined;
    for (const { blend, mask, text, texture, firstVertex, firstIndex, indexCount } of frame.batches) {
      if (mask?.id !== maskId) this.#setMask(mask);
      maskId = mask?.id;
      gl.blendFunc(
        blend === 'multiply' ? gl.DST_COLOR : gl.ONE,
        blend === 'additive' ? gl.ONE : blend === 'screen' ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA,
      );
      if (text) {
        this.#drawText(text, scene.artwork, typesetter);
      } else {
        this.#bindPicture(texture === null ? undefined : scene.artwork.pictures[texture]);
        this.#bindVertices(this.#vertices, firstVertex);
        gl.drawElements(gl.TRIANGLES, indexCount, gl.UNSIGNED_SHORT, 2 * firstIndex);
      }
    }
    this.#setMask(null);
  }

  forget(picture: Picture): void {
    this.#gl.deleteTexture(this.#textures.get(picture) ?? null);
    this.#textures.delete(picture);
  }

  /** Gives the context back at once, since a browser has only a few. */
  dispose(): void {
    if (!this.#gl.isContextLost()) this.#gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  #setMask(mask: Mask | null): void {
    const gl = this.#gl;
    if (!mask) return gl.disable(gl.STENCIL_TEST);
    const vertices = new Float32Array(6 * mask.indices.length);
    mask.indices.forEach((corner, at) => vertices.set(mask.polygon.subarray(2 * corner, 2 * corner + 2), 6 * at));
    gl.enable(gl.STENCIL_TEST);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    // No fragment passes, so only the stencil is written.
    gl.stencilFunc(gl.NEVER, 1, 1);
    gl.stencilOp(gl.REPLACE, gl.KEEP, gl.KEEP);
    this.#bindPicture(undefined);
    this.#drawLoose(gl.TRIANGLES, vertices);
    gl.stencilFunc(gl.EQUAL, mask.inverse ? 0 : 1, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
  }

  #drawText(text: Text, artwork: Artwork, typesetter: Typesetter): void {
    const picture = typesetter.set(text, artwork);
    if (!picture) return;
    const [[left, top, width, height], [a, b, c, d, x, y]] = [picture.box, text.transform];
    const vertices = new Float32Array(4 * 6);
    const bytes = new Uint8ClampedArray(vertices.buffer);
    const tint = text.tint.map((channel) => 255 * channel);
    for (const corner of [0, 1, 2, 3]) {
      const [u, v] = [corner & 1, corner >> 1];
      const [p, q] = [left + u * width, -(top + v * height)];
      vertices.set([a * p + b * q + x, c * p + d * q + y, u, v], 6 * corner);
      bytes.set(tint, VERTEX_BYTES * corner + 16);
    }
    this.#bindPicture(picture);
    this.#drawLoose(this.#gl.TRIANGLE_STRIP, vertices);
  }

  #drawLoose(mode: GLenum, vertices: Float32Array): void {
    const gl = this.#gl;
    this.#bindVertices(this.#looseVertices, 0);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    gl.drawArrays(mode, 0, vertices.length / 6);
  }

  /** WebGL has no base vertex, so the attributes move instead. */
  #bindVertices(buffer: WebGLBuffer, firstVertex: number): void {
    const [gl, start] = [this.#gl, firstVertex * VERTEX_BYTES];
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, VERTEX_BYTES, start);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, VERTEX_BYTES, start + 8);
    gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, VERTEX_BYTES, start + 16);
    gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, VERTEX_BYTES, start + 20);
  }

  #bindPicture(picture: Picture | undefined): void {
    const gl = this.#gl;
    const known = picture ? this.#textures.get(picture) : this.#white;
    const texture = known ?? gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (known || !picture) return;

    this.#textures.set(picture, texture);
    const { smoothMin = true, smoothMag = true, smoothMipmap = null, wrap = [0, 0] } = picture.texture ?? {};
    const wraps = [gl.CLAMP_TO_EDGE, gl.REPEAT, gl.MIRRORED_REPEAT];
    // The filters' constants count up from the nearest to the smoothest.
    const firstMin = smoothMipmap === null ? gl.NEAREST : gl.NEAREST_MIPMAP_NEAREST + 2 * Number(smoothMipmap);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture.image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, firstMin + Number(smoothMin));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST + Number(smoothMag));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[wrap[0]]!);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[wrap[1]]!);
    if (smoothMipmap !== null) gl.generateMipmap(gl.TEXTURE_2D);
  }
}
