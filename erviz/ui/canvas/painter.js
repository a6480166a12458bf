// Paints the board's state as SVG.

const CROWD = 45
const MOST_MATCHES = 4
const LETTER = 7.5 // pixels, at most, on average
const BENDS = [0, 10, -10, 20, -20, 30, -30, 42, -42, 56, -56] // pixels

// Makes a layer hold one element for each key. Those that stay keep their focus and hover.
function reconcile(layer, keys, create) {
  const wanted = new Set(keys)
  const held = new Map([...layer.children].map(element => [element.dataset.key, element]))
  for (const [key, element] of held) if (!wanted.has(key)) element.remove()
  return keys.map(key => held.get(key) ?? layer.appendChild(create(key)))
}

// The convex hull, by Andrew's monotone chain.
function hull(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0])
  return [sorted, sorted.toReversed()].flatMap(chain => {
    const kept = []
    for (const point of chain) {
      while (kept.length > 1 && turn(kept.at(-2), kept.at(-1), point) <= 0) kept.pop()
      kept.push(point)
    }
    return kept.slice(0, -1)
  })
}

class Painter {
  mapped = null // the alias that the contours are for

  constructor(board) {
    this.board = board
    this.layer = name => board.svg.querySelector(`:scope > .${name}`)
  }

  get radius() {
    return this.board.drawing.positions.size > CROWD ? 5 : 12
  }

  paint() {
    const {svg, drawing, camera} = this.board
    this.at = new Map([...drawing.positions].map(([name, at]) => [name, camera.pixels(at)]))
    svg.classList.toggle("crowded", this.at.size > CROWD)
    this.grid()
    this.contours()
    this.clusters()
    this.links()
    this.aliases()
    this.guides()
  }

  // A curve from a to b, and its middle. It bends no more than it must to pass other aliases by.
  // On a single axis it always arches, to one `side`, or the lines would hide each other.
  span(a, b, side = -1) {
    const [length, [dx, dy]] = [distance(a, b) || 1, minus(b, a)]
    const bent = (x, y) => {
      const middle = [(a[0] + b[0]) / 2 + x, (a[1] + b[1]) / 2 + y]
      return {d: `M${a} Q${middle[0] + x},${middle[1] + y} ${b}`, middle}
    }
    const {dimensions, size: [width, height]} = this.board.camera
    const highest = (side < 0 ? 0.55 : 0.2) * height * Math.sqrt(length / width)
    if (dimensions === 1) return bent(0, side * Math.min(0.3 * length, highest))
    const others = this.at.size > CROWD ? [] : [...this.at.values()].map(point => minus(point, a))
    const beside = others
      .map(([x, y]) => [(x * dx + y * dy) / length ** 2, (y * dx - x * dy) / length])
      .filter(([along]) => along > 0.02 && along < 0.98)
    const clears = bend =>
      beside.every(([along, off]) => Math.abs(off - 4 * bend * along * (1 - along)) > this.radius + 5)
    const bend = BENDS.find(bend => Math.abs(bend) < length / 4 && clears(bend)) ?? 0
    return bent((-dy * bend) / length, (dx * bend) / length)
  }

  grid() {
    const {camera} = this.board
    const [width, height] = camera.size
    const line = (value, ends) => shape("line", {...ends, class: value === 0 ? "zero" : ""})
    const columns = camera.ticks(0).flatMap(([value, x]) => [
      line(value, {x1: x, x2: x, y2: height}),
      shape("text", {x, y: height - 9}, String(value)),
    ])
    const levels = camera.ticks(1).filter(([value]) => camera.dimensions > 1 || value === 0)
    const rows = levels.flatMap(([value, y]) => [
      line(value, {y1: y, y2: y, x2: width}),
      shape("text", {x: 5, y, style: "text-anchor: start"}, y < height - 24 ? String(value) : ""),
    ])
    this.layer("grid").replaceChildren(...columns, ...rows)
  }

  // They do not depend on where the alias in hand lies, so a drag works them out once.
  contours() {
    const {drawing, camera, gestures, chosen, band} = this.board
    const mover = gestures.drag?.item?.alias ?? chosen?.alias
    const {pair, digest} = drawing.data
    const home = drawing.isLive && pair && !band && drawing.positions.get(mover)
    const others = [...drawing.positions].filter(([name]) => name !== mover)
    const view = home && [camera.size, camera.exactPosition([0, 0], home), camera.exactPosition([1, 1], home)]
    const key = JSON.stringify(view && [digest, drawing.sigma, mover, pair, others, view])
    if (key === this.contoured) return
    this.contoured = key
    const lines = home ? contours(camera, window.ervizFollower.landscape(mover, pair), home) : []
    this.layer("contours").replaceChildren(...lines)
    this.mapped = lines.length ? mover : null
  }

  clusters() {
    const {clusters = [], colours} = this.board.drawing.verdict ?? {}
    const present = clusters.map(cluster => cluster.filter(name => this.at.has(name)))
    const outlines = present.filter(cluster => cluster.length > 1).map(cluster => {
      const colour = colours.get(cluster[0])
      const d = `M${hull(cluster.map(name => this.at.get(name))).join("L")}Z`
      return shape("path", {d, fill: colour, stroke: colour, "stroke-width": this.radius * 3.8})
    })
    this.layer("clusters").replaceChildren(...outlines)
  }

  links() {
    const {drawing, chosen} = this.board
    const create = key => shape(
      "g", {"data-key": key, class: "link", tabindex: 0, role: "button"},
      shape("path", {class: "reach"}), shape("path"), shape("text"),
    )
    const keys = drawing.links.map(([a, b]) => JSON.stringify([a, b].sort()))
    reconcile(this.layer("links"), keys, create).forEach((element, k) => {
      const [a, b, times] = drawing.links[k]
      const [reach, line, badge] = element.children
      const {d, middle} = this.span(this.at.get(a), this.at.get(b))
      const crowded = this.at.size > CROWD
      element.classList.toggle("chosen", String(chosen?.link) === String([a, b].sort()))
      element.setAttribute("aria-label", `Link between ${a} and ${b}, count ${times}`)
      reach.setAttribute("d", d)
      line.setAttribute("d", d)
      line.setAttribute("stroke-width", (0.8 + 0.8 * Math.min(times, 4)) / (crowded ? 2.5 : 1))
      badge.setAttribute("transform", `translate(${middle})`)
      badge.setAttribute("display", times > 1 && !crowded ? "inline" : "none")
      badge.textContent = `×${times}`
    })
  }

  aliases() {
    const {drawing, chosen, target} = this.board
    const radius = this.radius
    const create = name => shape(
      "g", {"data-key": name, class: "alias", tabindex: 0, role: "button", "aria-label": `Alias ${name}`},
      shape("circle", {class: "reach"}), shape("circle", {class: "ring"}),
      shape("circle", {class: "dot"}), shape("text"),
      shape("g", {class: "handle"}, shape("circle", {r: 9}), shape("path", {d: "M-4,0h8M0,-4v8"})),
      ...(name.length > 24 ? [shape("title", {}, name)] : []),
    )
    const names = drawing.names
    reconcile(this.layer("aliases"), names, create).forEach((element, k) => {
      const name = names[k]
      const [reach, ring, dot, label, handle] = element.children
      const inside = name.length <= 2 && radius > 10
      element.setAttribute("transform", `translate(${this.at.get(name)})`)
      element.style.setProperty("--colour", drawing.verdict?.colours.get(name) ?? "var(--grey)")
      element.classList.toggle("idle", drawing.verdict?.idle.has(name) ?? false)
      element.classList.toggle("chosen", chosen?.alias === name)
      element.classList.toggle("target", target === name)
      element.classList.toggle("paired", drawing.data.pair?.includes(name) ?? false)
      reach.setAttribute("r", radius + 5)
      ring.setAttribute("r", radius + 4.5)
      dot.setAttribute("r", radius)
      const [shown, [x], [width]] = [shortened(name, 24), this.at.get(name), this.board.camera.size]
      const half = inside || x < 0 || x > width ? 0 : (LETTER * shown.length) / 2 + 4
      if (label.textContent !== shown) label.textContent = shown
      label.setAttribute("x", half && clamp(x, half, width - half) - x)
      label.setAttribute("class", inside ? "inside" : "")
      label.setAttribute("y", inside ? 0 : radius + 12)
      handle.setAttribute("transform", `translate(${0.7 * radius + 7}, ${-0.7 * radius - 7})`)
    })
  }

  // What comes and goes: the noise around an alias, its likely matches, a link being drawn.
  guides() {
    const {drawing, camera, hovered, chosen, band} = this.board
    const [under, over] = [[], []]
    const join = (a, b, attributes, label) => {
      if (!this.at.has(a) || !this.at.has(b)) return
      const {d, middle: [x, y]} = this.span(this.at.get(a), this.at.get(b), 1)
      const near = distance(this.at.get(a), this.at.get(b)) < 62
      under.push(shape("path", {d, ...attributes}))
      over.push(shape("text", {x: x + (near ? 34 : 0), y}, label))
    }
    const [{pair}, {sigma, verdict}] = [drawing.data, drawing]
    const focus = hovered ?? chosen?.alias
    if (this.at.has(focus) && !band) {
      const [[cx, cy], r] = [this.at.get(focus), drawing.data.onlyLinks ? 0 : sigma * camera.scale]
      under.push(shape("circle", {class: "noise", cx, cy, r}))
      if (r > 24) under.push(shape("text", {x: cx - r, y: cy, opacity: 0.6}, "σ"))
      const matches = (verdict?.matches ?? []).filter(([a, b]) => a === focus || b === focus)
      for (const [a, b, probability, label] of matches.slice(0, MOST_MATCHES)) {
        if (pair?.includes(a) && pair.includes(b)) continue
        join(a, b, {class: "match", "stroke-width": 1.5 + 3 * probability}, label)
      }
    }
    if (pair) join(...pair, {class: "pair"}, drawing.chance ?? "")
    if (band && this.at.has(band.from)) {
      const end = this.at.get(this.board.target) ?? band.to ?? this.at.get(band.from)
      under.push(shape("path", {class: "band", d: this.span(this.at.get(band.from), end).d}))
    }
    this.layer("guides").replaceChildren(...under)
    this.layer("overlay").replaceChildren(...over)
  }
}
