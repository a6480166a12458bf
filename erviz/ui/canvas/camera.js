// Between a scenario's coordinates and the canvas's pixels.

const AXIS_NAMES = "xyz"
const PLANES = [[0, 1], [0, 2], [1, 2]]

class Camera {
  constructor(svg) {
    this.svg = svg
    this.plane = 0
    this.centre = [0, 0]
    this.scale = 80
    this.measure()
  }

  measure() {
    this.size = [this.svg.clientWidth || 600, this.svg.clientHeight || 400]
  }

  get axes() {
    return PLANES[this.dimensions > 2 ? this.plane : 0]
  }

  flat(position) {
    return this.axes.map(axis => position[axis] ?? 0)
  }

  pixels(position) {
    return this.project(this.flat(position))
  }

  project([x, y]) {
    const [[cx, cy], [width, height]] = [this.centre, this.size]
    return [width / 2 + (x - cx) * this.scale, height / 2 - (y - cy) * this.scale]
  }

  unproject([left, top]) {
    const [[cx, cy], [width, height]] = [this.centre, this.size]
    return [cx + (left - width / 2) / this.scale, cy - (top - height / 2) / this.scale]
  }

  // The position under a pixel. A hidden axis keeps its value.
  exactPosition(pixel, old) {
    const flat = this.unproject(pixel)
    return old.map((value, axis) => flat[this.axes.indexOf(axis)] ?? value)
  }

  // The same, but no more precise than the pixel.
  position(pixel, old = Array(this.dimensions).fill(0)) {
    const digits = clamp(Math.ceil(Math.log10(this.scale)), 0, 15)
    const rounded = (value, axis) => (this.axes.includes(axis) ? Number(value.toFixed(digits)) : value)
    return this.exactPosition(pixel, old).map(rounded)
  }

  pointer(event) {
    const box = this.svg.getBoundingClientRect()
    return [event.clientX - box.left, event.clientY - box.top]
  }

  sees(position) {
    return this.pixels(position).every((value, axis) => value >= 0 && value <= this.size[axis])
  }

  // Shows every position. Too few to set a scale get about five units, the reach of the prior.
  fit(positions) {
    const points = positions.length ? positions.map(position => this.flat(position)) : [[0, 0]]
    const along = axis => points.map(point => point[axis])
    const ends = [0, 1].map(axis => [Math.min(...along(axis)), Math.max(...along(axis))])
    const spans = ends.map(([low, high]) => high - low)
    const least = positions.length < 4 || !Math.max(...spans) ? 4 : 0
    const room = [this.size[0] - 84, this.size[1] - 130].map(pixels => Math.max(pixels, 60))
    this.scale = Math.min(...spans.map((span, axis) => room[axis] / Math.max(span, least)))
    this.centre = ends.map(([low, high]) => (low + high) / 2)
    this.centre[1] += (this.dimensions === 1 ? this.size[1] / 8 : 10) / this.scale
    this.steered = false
  }

  pan([right, down]) {
    this.centre = [this.centre[0] - right / this.scale, this.centre[1] + down / this.scale]
    this.steered = true
  }

  zoom(factor, pixel = this.size.map(length => length / 2)) {
    const held = this.unproject(pixel)
    this.scale = clamp(this.scale * factor, 1e-15, 1e12)
    this.pan(minus(pixel, this.project(held)))
  }

  // Round values about 70 pixels apart along a screen axis, each with its pixel.
  ticks(axis) {
    const rough = 70 / this.scale
    const power = 10 ** Math.floor(Math.log10(rough))
    const step = power * [1, 2, 5, 10].find(multiple => multiple * power >= rough * 0.7)
    const ends = [this.unproject([0, 0])[axis], this.unproject(this.size)[axis]]
    const first = Math.ceil(Math.min(...ends) / step)
    const length = clamp(Math.floor(Math.max(...ends) / step) - first + 1, 0, 60)
    const values = Array.from({length}, (_, k) => Number(((first + k) * step).toPrecision(12)))
    return values.map(value => [value, this.project([value, value])[axis]])
  }
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high)
}

function minus(a, b) {
  return [a[0] - b[0], a[1] - b[1]]
}

function distance(a, b) {
  return Math.hypot(...minus(a, b))
}
