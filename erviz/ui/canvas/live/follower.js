// Keeps the charts in step with an alias or a slider that the server has not yet heard of.
// The canvas finds it at `window.ervizFollower`.

const CHARTS = ":is(.st-key-heatmap, .st-key-ranking) .js-plotly-plot:has(.main-svg)"
const SLIDER = ':is([class*="st-key-setting-sigma"], [class*="st-key-world-sigma"]) input'
const COVERS = {pairs: HeatmapCover, ranking: RankingCover}

class Follower {
  covers = new WeakMap()
  watched = new WeakSet()

  constructor() {
    const slid = records => records.forEach(({target}) => target.matches(SLIDER) && this.slide(target))
    new MutationObserver(slid).observe(document.body, {subtree: true, attributeFilter: ["aria-valuetext"]})
  }

  // The scene is what the server's figures show.
  receive(scene, element) {
    if (scene.revision !== this.scene?.revision || element !== this.element) {
      this.positions = new Map(scene.positions)
      this.sigma = scene.sigma
    }
    Object.assign(this, {scene, element})
    this.announce(chart => this.covers.has(chart))
  }

  // Null unless this page has a follower, and the weights are those of its scene.
  get weigher() {
    const sent = window.ervizWeights
    if (!this.element.isConnected || sent?.digest !== this.scene.digest) return null
    if (this.built?.digest !== sent.digest) this.built = new Weigher(sent)
    return this.built
  }

  get isAhead() {
    const {positions, sigma} = this.scene
    return this.sigma !== sigma || positions.some(([name, at]) => String(at) !== String(this.positions.get(name)))
  }

  get state() {
    const points = this.weigher.aliases.map(name => this.positions.get(name))
    return {points, sigma: this.sigma, gaussian: this.scene.gaussian}
  }

  get view() {
    const {weigher, state, positions, scene: {style}} = this
    const key = JSON.stringify([weigher.digest, state])
    if (this.weighed?.key !== key) {
      const {chances, pair} = weigher.weigh(state)
      const leading = weigher.named(leaders(chances, 1)[0])
      const colours = clusterColours(leading, style)
      this.weighed = {key, weigher, positions, style, chances, pair, leading, colours, percent}
    }
    return this.weighed
  }

  slide(input) {
    const sigma = this.scene.sigmas[input.value]
    if (!this.weigher || sigma === undefined || sigma === this.sigma) return
    this.sigma = sigma
    this.announce()
  }

  // A canvas takes the event, and answers with `place`.
  announce(wanted) {
    if (dispatchEvent(new CustomEvent("erviz-follower", {cancelable: true}))) this.paint(wanted)
  }

  // From the canvas: where the aliases are now. Returns the posterior, if it can be weighed here.
  place(digest, positions) {
    if (this.weigher?.digest !== digest) return null
    this.positions = new Map(positions)
    this.paint(chart => this.isAhead || this.covers.has(chart))
    return this.view
  }

  landscape(mover, pair) {
    return this.weigher.landscape(this.state, mover, pair)
  }

  paint(wanted = () => true) {
    if (!this.weigher) return
    for (const chart of document.querySelectorAll(CHARTS)) {
      const Kind = COVERS[chart.layout?.meta?.kind]
      if (!Kind?.fits(chart, this.weigher) || !wanted(chart)) continue
      if (!this.watched.has(chart)) chart.on("plotly_afterplot", () => this.redrawn(chart))
      this.watched.add(chart)
      if (!this.covers.has(chart)) this.covers.set(chart, new Kind(chart))
      const cover = this.covers.get(chart)
      if (cover.shown !== this.view) cover.show((cover.shown = this.view))
      if (!this.isAhead && cover.isIdle) this.uncover(chart)
    }
  }

  uncover(chart) {
    this.covers.get(chart)?.lift()
    this.covers.delete(chart)
  }

  // A new figure ends its cover, unless the visitor has moved on. A resized one needs it again.
  redrawn(chart) {
    const cover = this.covers.get(chart)
    if (cover?.data === chart.data) cover.shown = null
    else this.uncover(chart)
    this.paint(other => other === chart && (this.isAhead || this.covers.has(chart)))
  }
}

export default function ({parentElement, data}) {
  window.ervizFollower ??= new Follower()
  window.ervizFollower.receive(data, parentElement)
}
