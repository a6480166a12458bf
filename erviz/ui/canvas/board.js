// The whole canvas: what is chosen, the buttons, the keys and the hint.

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}
const KEYS = {
  n: "addHere", l: "startLink", Enter: "type", F2: "type", Escape: "escape",
  Delete: "remove", Backspace: "remove", "+": "more", "=": "more", "-": "fewer",
}
// Records are edited in their table, so among them these do nothing.
const NOT_FOR_RECORDS = ["addHere", "more", "fewer"]

class Board {
  chosen = null // {alias: name} or {link: [a, b]}
  hovered = null
  band = null // a link being drawn: {from: name, to: pixel}
  target = null // the alias on which it would end

  constructor(root, send) {
    this.root = root
    this.find = selector => root.querySelector(selector)
    this.svg = this.find(".paper")
    this.drawing = new Drawing(send)
    this.camera = new Camera(this.svg)
    this.painter = new Painter(this)
    this.gestures = new Gestures(this)
    for (const button of root.querySelectorAll("[data-do]")) {
      button.onclick = () => this.perform(button.dataset.do)
    }
    this.find(".name").onchange = event => this.rename(event.target.value.trim())
    this.find(".times").onchange = event => this.recount(event.target.value.trim())
    root.onkeydown = event => this.key(event)
    this.svg.addEventListener("keyup", event => {
      if (event.key === "Tab") this.update({chosen: this.itemOf(event.target)})
    })
    addEventListener("erviz-follower", event => root.isConnected && this.follow(event))
    new ResizeObserver(() => this.resized()).observe(this.svg)
  }

  receive(data) {
    const {drawing, camera} = this
    const wasEmpty = !drawing.positions.size
    const moved = drawing.receive(data, Boolean(this.gestures.drag?.moving))
    const lost = moved.some(name => !camera.sees(drawing.positions.get(name)))
    const emptied = !drawing.positions.size && (!wasEmpty || !camera.dimensions)
    camera.dimensions = data.dimensions
    this.root.classList.toggle("only-links", data.onlyLinks)
    if (moved.length > 1 || lost || emptied || data.onlyLinks) this.fit()
    this.refusal = data.refusal
    this.update()
  }

  follow(event) {
    const {scene, sigma} = window.ervizFollower
    event.preventDefault()
    if (scene.revision === this.drawing.data.revision && sigma !== this.drawing.sigma) this.drawing.slide(sigma)
    this.update()
  }

  resized() {
    this.camera.measure()
    if (!this.camera.steered) this.fit()
    this.update()
  }

  // Changes some of the state, and repaints before the next frame.
  update(changes = {}) {
    Object.assign(this, changes)
    this.frame ||= requestAnimationFrame(() => this.repaint())
  }

  repaint() {
    const {drawing, camera, chosen} = this
    cancelAnimationFrame(this.frame)
    this.frame = null
    const exists = chosen?.link ? drawing.link(...chosen.link) : drawing.positions.has(chosen?.alias)
    if (!exists) this.chosen = null
    drawing.judge()
    this.painter.paint()
    this.inspect()
    this.find("[data-do=undo]").disabled = !drawing.data.canUndo
    this.find("[data-do=redo]").disabled = !drawing.data.canRedo
    this.find("[data-do=turn]").hidden = camera.dimensions < 3
    this.find("[data-do=turn]").textContent = camera.axes.map(axis => AXIS_NAMES[axis]).join("–")
    const hint = this.find(".hint")
    const advice = this.refusal ?? this.hint()
    if (hint.textContent !== advice) hint.textContent = advice
    hint.classList.toggle("refusal", Boolean(this.refusal))
  }

  hint() {
    const {drawing, band, target} = this
    if (drawing.data.onlyLinks) return this.recordHint()
    if (band && target !== null) return `Add a transaction between ${band.from} and ${target}.`
    if (band) return `Choose the alias that ${band.from} deals with.`
    if (!drawing.positions.size) return "Click anywhere to add an alias."
    if (drawing.positions.size === 1) return "Click somewhere else to add another."
    if (!drawing.links.length) return "Now drag one alias onto another to link them."
    if (this.painter.mapped !== null) {
      const [a, b] = drawing.data.pair
      return `With ${this.painter.mapped} on a line, ${a} and ${b} are that likely to be the same object.`
    }
    if (this.chosen?.link) return "Aliases that deal with each other are never the same object."
    if (this.hovered !== null) return "Dotted lines lead to the aliases that may be the same object."
    return drawing.data.note ?? "Click to add an alias. Drag it to move it, or onto another to link them."
  }

  recordHint() {
    const {band, target} = this
    if (band && target !== null) return `Say that rows ${band.from} and ${target} appeared together.`
    if (band) return `Choose the row that ${band.from} appeared with.`
    if (this.chosen?.link) return "Rows that appeared together are partners, and never the same."
    if (this.hovered !== null) return "Dotted lines lead to the rows that may be the same."
    return "Drag one row's number onto another to make them partners."
  }

  // Puts the small editor beside whatever is chosen.
  inspect() {
    const {chosen, painter, camera} = this
    const inspector = this.find(".inspector")
    inspector.hidden = !chosen || Boolean(this.band)
    if (inspector.hidden) return
    for (const part of inspector.querySelectorAll("[data-for]")) part.hidden = !(part.dataset.for in chosen)
    const input = this.find(chosen.link ? ".times" : ".name")
    if (!input.matches(":focus")) {
      input.value = chosen.link ? this.drawing.link(...chosen.link)[2] : chosen.alias
      this.typedFor = chosen
    }
    const ends = chosen.link && this.drawing.link(...chosen.link).slice(0, 2).map(name => painter.at.get(name))
    const [x, y] = ends ? painter.span(...ends).middle : painter.at.get(chosen.alias)
    const [width, height] = [inspector.offsetWidth, inspector.offsetHeight]
    const top = y + 36 + height < camera.size[1] ? y + 36 : y - 30 - height
    inspector.style.left = `${clamp(x - width / 2, 4, camera.size[0] - width - 4)}px`
    inspector.style.top = `${clamp(top, 4, camera.size[1] - height)}px`
  }

  itemOf(element) {
    const item = element.closest(".alias, .link")
    if (!item) return null
    return item.matches(".alias") ? {alias: item.dataset.key} : {link: JSON.parse(item.dataset.key)}
  }

  aliasNear(pixel, except) {
    const gaps = [...this.painter.at].map(([name, at]) => [distance(at, pixel), name])
    const near = gaps.filter(([gap, name]) => name !== except && gap < this.painter.radius + 3)
    return near.sort((a, b) => a[0] - b[0])[0]?.[1] ?? null
  }

  key(event) {
    if (event.target.matches("input")) {
      if (event.key === "Escape") event.target.value = ""
      if (event.key === "Enter" || event.key === "Escape") this.svg.focus()
      return event.stopPropagation()
    }
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key
    const history = {z: event.shiftKey ? "redo" : "undo", y: "redo"}
    const action = event.ctrlKey || event.metaKey ? history[key] : KEYS[key]
    if (key === "Enter" && event.target.matches("button")) return
    if (this.drawing.data.onlyLinks && (ARROWS[key] || NOT_FOR_RECORDS.includes(action))) return
    if (ARROWS[key]) this.nudge(ARROWS[key].map(step => step * (event.shiftKey ? 40 : 8)), event.repeat)
    else if (action) this.perform(action)
    else return
    event.preventDefault()
    event.stopPropagation() // Streamlit has shortcuts of its own
  }

  perform(action) {
    this[action]()
    this.repaint()
    // A deleted or disabled element drops the focus, and the next key would go nowhere.
    if (!this.root.querySelector(":focus:not(:disabled, [hidden] *)")) this.svg.focus()
  }

  nudge(step, amend) {
    const {drawing, camera} = this
    const position = drawing.positions.get(this.chosen?.alias)
    const moved = position && camera.position(camera.pixels(position).map((v, k) => v + step[k]), position)
    if (moved) drawing.move(this.chosen.alias, moved, amend)
    else camera.pan(step.map(pixels => -4 * pixels))
    this.update()
  }

  // An empty field is how Escape leaves things as they were.
  rename(fresh) {
    const {alias} = this.typedFor
    const renamed = fresh && fresh !== alias && this.drawing.rename(alias, fresh)
    this.update(renamed && this.chosen?.alias === alias ? {chosen: {alias: fresh}} : {})
  }

  recount(typed) {
    if (typed) this.drawing.count(...this.typedFor.link, /^\d{1,15}$/.test(typed) ? Number(typed) : typed)
    this.update()
  }

  finishLink(alias) {
    if (alias !== undefined && alias !== this.band.from) this.drawing.transact(this.band.from, alias)
    this.update({band: null, target: null})
  }

  // The rest are what buttons and keys name.

  addHere() {
    const {camera} = this
    const spiral = k => camera.size.map((side, axis) => side / 2 + 22 * k ** 0.5 * Math.sin(2.4 * k + 1.57 * axis))
    let k = 0
    while (k < 200 && this.aliasNear(camera.pixels(camera.position(spiral(k)))) !== null) k += 3
    this.chosen = {alias: this.drawing.add(camera.position(spiral(k)))}
    this.repaint()
    this.find(".aliases").lastChild.focus()
  }

  startLink() {
    if (this.band) this.finishLink(this.chosen?.alias)
    else if (this.chosen?.alias !== undefined) this.band = {from: this.chosen.alias}
  }

  type() {
    if (this.band) return this.finishLink(this.chosen?.alias)
    this.repaint()
    if (!this.chosen) return
    const input = this.find(this.chosen.link ? ".times" : ".name")
    input.focus()
    input.select()
  }

  escape() {
    if (!this.chosen && !this.band && !this.gestures.drag && this.drawing.data.pair) {
      this.drawing.tell("pair", ["", ""])
    }
    this.gestures.cancel()
    this.chosen = null
    this.find(".help").hidden = true
  }

  remove() {
    if (this.chosen?.link) this.drawing.count(...this.chosen.link, 0)
    else if (this.chosen && !this.drawing.data.onlyLinks) this.drawing.remove(this.chosen.alias)
  }

  step(change) {
    const link = this.chosen?.link && this.drawing.link(...this.chosen.link)
    if (link) this.drawing.count(link[0], link[1], link[2] + change)
  }

  more() { this.step(1) }
  fewer() { this.step(-1) }
  undo() { this.drawing.tell("undo") }
  redo() { this.drawing.tell("redo") }
  clear() { this.drawing.tell("clear") }
  zoomIn() { this.camera.zoom(1.4) }
  zoomOut() { this.camera.zoom(1 / 1.4) }
  fit() { this.camera.fit([...this.drawing.positions.values()]) }
  help() { this.find(".help").toggleAttribute("hidden") }

  turn() {
    this.camera.plane = (this.camera.plane + 1) % PLANES.length
    this.fit()
  }
}

const boards = new WeakMap()

// Streamlit calls this again whenever `data` changes.
export default function ({parentElement, data, setStateValue}) {
  const root = parentElement.querySelector(".board")
  root.style.height = `min(${data.height}px, 100vw)`
  if (!boards.has(root)) boards.set(root, new Board(root, queue => setStateValue("edits", queue)))
  boards.get(root).receive(data)
}
