// Mouse, pen and touch. There are no modes: what a drag does depends on where it starts and ends.

const SLOP = 5 // pixels that a click may wander
const REST = 130 // milliseconds without moving, after which Python previews a drag that is not live

class Gestures {
  constructor(board) {
    this.board = board
    this.fingers = new Map()
    const {svg, camera} = board
    svg.onpointerdown = event => this.down(event, camera.pointer(event))
    svg.onpointermove = event => this.moved(event, camera.pointer(event))
    svg.onpointerup = event => this.up(event, camera.pointer(event))
    svg.onpointercancel = () => this.cancel()
    svg.onpointerleave = () => board.update({hovered: null})
    svg.ondblclick = () => board.chosen && board.type()
    svg.addEventListener("wheel", event => this.wheel(event), {passive: false})
    svg.addEventListener("touchstart", event => this.claim(event), {passive: false})
  }

  // One finger on the background may scroll the page. On an alias, or with another, it may not.
  claim(event) {
    if (event.touches.length > 1 || event.target.closest(".alias")) event.preventDefault()
  }

  // Where aliases overlap, the nearest is meant, whichever lies on top.
  itemAt(event, pixel) {
    const alias = this.board.aliasNear(pixel)
    return alias === null ? this.board.itemOf(event.target) : {alias}
  }

  down(event, pixel) {
    if (event.button !== 0) return
    const {svg, drawing, camera} = this.board
    svg.setPointerCapture(event.pointerId)
    this.fingers.set(event.pointerId, pixel)
    if (this.fingers.size > 1) return this.abandon()
    const item = this.itemAt(event, pixel)
    this.drag = {item, start: pixel, last: pixel, wasChosen: this.board.chosen}
    if (item?.alias !== undefined) {
      this.drag.home = drawing.positions.get(item.alias)
      this.drag.grip = minus(pixel, camera.pixels(this.drag.home))
      const byHandle = Boolean(event.target.closest(".handle")) && this.board.aliasNear(pixel) === null
      this.drag.linking = drawing.data.onlyLinks || event.shiftKey || byHandle
      this.board.update()
    }
  }

  moved(event, pixel) {
    const {board, drag} = this
    if (this.fingers.size > 1) return this.pinch(event.pointerId, pixel)
    if (!drag) return this.hover(event, pixel)
    drag.moving ||= distance(pixel, drag.start) > SLOP
    if (!drag.moving) return
    const [across, down] = minus(pixel, drag.start).map(Math.abs)
    drag.sideways ??= across > down // otherwise the browser is about to scroll
    this.fingers.set(event.pointerId, pixel)
    board.svg.classList.add("dragging")
    if (drag.home) this.carry(event, pixel)
    else if (!board.drawing.data.onlyLinks && (event.pointerType !== "touch" || drag.sideways)) board.camera.pan(minus(pixel, drag.last))
    drag.last = pixel
    board.update({chosen: null})
  }

  hover(event, pixel) {
    const {board} = this
    const hovered = this.itemAt(event, pixel)?.alias ?? null
    if (board.band) board.update({band: {...board.band, to: pixel}, target: hovered})
    else if (hovered !== board.hovered) board.update({hovered})
  }

  // Over another alias, the one being carried springs home and a link stretches out instead.
  carry(event, pixel) {
    const {board, drag} = this
    const {drawing, camera} = board
    const name = drag.item.alias
    const target = event.altKey ? null : board.aliasNear(pixel, name)
    const linking = drag.linking || target !== null
    const inside = pixel.map((value, axis) => clamp(value, 0, camera.size[axis]))
    const position = linking ? drag.home : camera.position(minus(inside, drag.grip), drag.home)
    drawing.positions.set(name, position)
    board.update({target, hovered: name, band: linking ? {from: name, to: pixel} : null})
    clearTimeout(drag.timer)
    if (!linking && !drawing.isLive && drawing.data.quick) drag.timer = setTimeout(() => this.report(drag), REST)
  }

  report(drag) {
    const {drawing} = this.board
    const position = drawing.positions.get(drag.item.alias)
    if (String(position) === String(drag.reported ?? drag.home)) return
    drawing.move(drag.item.alias, position, Boolean(drag.reported))
    drag.reported = position
  }

  up(event, pixel) {
    const {board, drag} = this
    const {drawing, camera, target} = board
    this.fingers.delete(event.pointerId)
    if (!drag) return
    this.release()
    if (!drag.moving) return this.click(event, drag, pixel)
    if (drag.home) {
      const name = drag.item.alias
      const spot = camera.position(pixel)
      this.report(drag)
      if (target !== null) drawing.transact(name, target, Boolean(drag.reported))
      else if (drag.linking && !drawing.data.onlyLinks && camera.sees(spot) && distance(pixel, drag.start) > 30) {
        drawing.transact(name, drawing.add(spot), true)
      }
    }
    board.update({band: null, target: null, hovered: null})
  }

  click(event, {item, wasChosen}, pixel) {
    const {board} = this
    const [alias, first] = [item?.alias, wasChosen?.alias]
    if (board.band) return board.finishLink(alias)
    if (event.shiftKey && alias !== undefined && first !== undefined) {
      board.drawing.tell("pair", [first, alias])
      return board.update({chosen: null})
    }
    if (!item && !wasChosen && !board.drawing.data.onlyLinks) board.drawing.add(board.camera.position(pixel))
    board.update({chosen: item})
  }

  pinch(id, pixel) {
    const {camera} = this.board
    const before = this.fingers.get(id)
    const [, other] = [...this.fingers].find(([finger]) => finger !== id)
    if (!before || this.board.drawing.data.onlyLinks) return
    camera.zoom(Math.max(distance(pixel, other), 1) / Math.max(distance(before, other), 1), other)
    this.fingers.set(id, pixel)
    this.board.update()
  }

  // A plain wheel is left to scroll the page.
  wheel(event) {
    if ((!event.ctrlKey && !event.metaKey) || this.board.drawing.data.onlyLinks) return
    event.preventDefault()
    const {camera} = this.board
    camera.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 120), camera.pointer(event))
    this.board.update()
  }

  cancel() {
    this.fingers.clear()
    this.abandon()
  }

  abandon() {
    const {board, drag} = this
    if (drag?.home) board.drawing.positions.set(drag.item.alias, drag.home)
    if (drag?.reported) board.drawing.tell("undo")
    this.release()
    board.update({band: null, target: null})
  }

  release() {
    clearTimeout(this.drag?.timer)
    this.drag = null
    this.board.svg.classList.remove("dragging")
  }
}
