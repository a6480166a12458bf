// The browser's copy of the scenario. An edit shows here at once and is queued for Python, whose
// answer replaces the copy as soon as it has seen every edit.

class Drawing {
  constructor(send) {
    this.send = send
    this.positions = new Map()
    this.links = []
  }

  // Takes Python's answer, and returns the aliases that it put somewhere new.
  receive(data, busy) {
    if (data.inbox !== this.data?.inbox) [this.serial, this.queue] = [data.seen, []]
    if (data.revision !== this.data?.revision) this.sigma = data.sigma
    this.data = data
    this.queue = this.queue.filter(edit => edit.serial > data.seen)
    if (data.verdict) {
      const {colours, clusters, idle, matches} = data.verdict
      this.told = {colours: new Map(colours), idle: new Set(idle), clusters, matches}
    }
    if (busy || this.queue.length) return []
    const before = this.positions
    this.positions = new Map(structuredClone(data.positions))
    this.links = structuredClone(data.links)
    return this.names.filter(name => String(before.get(name)) !== String(this.positions.get(name)))
  }

  // Sets the verdict: Python's or, for positions and a σ that it has not seen, the browser's own.
  judge() {
    const {data, names, positions} = this
    const onlyMoved = this.queue.every(edit => edit.kind === "move")
    const same = onlyMoved && String(names) === String(data.positions.map(([name]) => name))
    const view = same ? window.ervizFollower?.place(data.digest, positions) : null
    this.isLive = Boolean(view)
    this.verdict = this.told
    this.chance = data.chance
    if (!view || !window.ervizFollower.isAhead) return
    const matches = names
      .flatMap((a, k) => names.slice(k + 1).map(b => [a, b, view.pair(a, b), view.percent(view.pair(a, b))]))
      .filter(([, , chance]) => chance >= data.leastMatch)
      .sort((a, b) => b[2] - a[2])
    this.verdict = {idle: this.told.idle, colours: view.colours, clusters: view.leading, matches}
    this.chance = data.pair && view.percent(view.pair(...data.pair))
  }

  // In a simulation that the slider draws again, each alias strays from its object by σ.
  slide(sigma) {
    const {positions, anchors, sigma: drawn} = this.data
    this.sigma = sigma
    anchors?.forEach((anchor, k) => {
      const [name, at] = positions[k]
      const strayed = anchor.map((centre, axis) => centre + ((at[axis] - centre) * sigma) / drawn)
      this.positions.set(name, sigma === drawn ? at : strayed)
    })
  }

  get names() {
    return [...this.positions.keys()]
  }

  link(a, b) {
    return this.links.find(([x, y]) => (x === a && y === b) || (x === b && y === a))
  }

  // `amend` joins an edit to the one before it, so that one undo takes back a whole gesture.
  tell(kind, values = [], amend = false) {
    this.queue.push({inbox: this.data.inbox, serial: ++this.serial, kind, values, amend, hasPlotly: "Plotly" in window})
    this.send(structuredClone(this.queue))
  }

  add(position) {
    const name = this.freeName()
    this.positions.set(name, position)
    this.tell("add", [name, position])
    return name
  }

  move(name, position, amend) {
    this.positions.set(name, position)
    this.tell("move", [name, position], amend)
  }

  // Returns whether the name could be used. Python explains when it cannot.
  rename(name, fresh) {
    this.tell("rename", [name, fresh])
    if (!fresh || this.positions.has(fresh)) return false
    const renamed = alias => (alias === name ? fresh : alias)
    this.positions = new Map([...this.positions].map(([alias, at]) => [renamed(alias), at]))
    this.links = this.links.map(([a, b, times]) => [renamed(a), renamed(b), times])
    return true
  }

  remove(name) {
    this.positions.delete(name)
    this.links = this.links.filter(([a, b]) => a !== name && b !== name)
    this.tell("remove", [name])
  }

  count(a, b, times) {
    this.countHere(a, b, times)
    this.tell("count", [a, b, times])
  }

  // Sent as "one more", because a crowded canvas is not told of every link.
  transact(a, b, amend = false) {
    this.countHere(a, b, (this.link(a, b)?.[2] ?? 0) + 1)
    this.tell("transact", [a, b], amend)
  }

  countHere(a, b, times) {
    const old = this.link(a, b)
    if (times === 0) this.links = this.links.filter(link => link !== old)
    else if (old && Number.isInteger(times) && times > 0) old[2] = times
    else if (!old) this.links.push([a, b, times])
  }

  // The next letter in a drawing of letters, and otherwise the next number.
  freeName() {
    const lettered = this.names.some(name => /^[A-Z]$/.test(name))
    const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find(name => !this.positions.has(name))
    if (lettered && letter) return letter
    let number = 1
    while (this.positions.has(String(number))) number++
    return String(number)
  }
}
