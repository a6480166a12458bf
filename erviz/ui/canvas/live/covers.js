// Plotly needs about 40 ms to draw a small chart again. So, until Python's figure comes, the parts
// that change are hidden and a cover is drawn in their place. A figure's `layout.meta` has what
// that takes.

function pixelsOf(axis) {
  return value => axis._offset + axis.l2p(value)
}

function label(x, y, attributes, ...pieces) {
  const spans = pieces.map(piece => (Array.isArray(piece) ? shape("tspan", {fill: piece[1]}, piece[0]) : piece))
  return shape("text", {x, y, dy: "0.35em", ...attributes}, ...spans)
}

function box([left, right], [top, bottom], attributes) {
  return shape("rect", {x: left, y: top, width: right - left, height: bottom - top, ...attributes})
}

// Where the numbers rise by one at a time, as [first, last].
function runs(numbers) {
  const firsts = numbers.filter(number => !numbers.includes(number - 1))
  const lasts = numbers.filter(number => !numbers.includes(number + 1))
  return firsts.map((first, k) => [first, lasts[k]])
}

class Cover {
  constructor(chart) {
    this.chart = chart
    this.data = chart.data
    this.meta = chart.layout.meta
    this.layer = shape("g", {class: "cover"})
    this.beneath = this.numbersInFigure()
  }

  // Whether the figure beneath has the numbers that the cover shows.
  get isIdle() {
    return this.beneath.every((number, k) => Math.abs(number - this.numbers[k]) < 1e-9)
  }

  show(view) {
    const {chart, layer} = this
    const {xaxis, yaxis, font} = chart._fullLayout
    layer.style.fontFamily = font.family
    layer.replaceChildren(...this.shapes(view, pixelsOf(xaxis), pixelsOf(yaxis)))
    if (!layer.isConnected) chart.querySelector(".main-svg").append(layer)
    chart.dataset.covered = this.meta.kind
  }

  lift() {
    this.layer.remove()
    delete this.chart.dataset.covered
  }
}

class HeatmapCover extends Cover {
  // For a moment after another scenario is opened, a chart still shows the last one.
  static fits(chart, {aliases}) {
    return chart.data.at(-1).customdata.every(([name]) => aliases.includes(name))
  }

  numbersInFigure() {
    return this.data[0].z.flat()
  }

  // The aliases keep their order during a gesture, so a cluster may be outlined in pieces.
  shapes({pair, leading, colours, style}, x, y) {
    const {impossible, numbered, size, selected} = this.meta
    const order = this.data.at(-1).customdata.filter(([a, b]) => a === b).map(([name]) => name)
    const z = order.map(a => order.map(b => pair(a, b)))
    this.numbers = z.flat()
    this.paintCells(z)
    const marks = z.flatMap((row, r) => row.flatMap((chance, c) => {
      const crossed = impossible[r][c]
      if (!crossed && (r === c || chance < 0.005 || !numbered)) return []
      const whole = chance < 1 - 1e-12 ? Math.min(Math.round(100 * chance), 99) : 100
      const fill = crossed ? style.grey : chance > 0.7 ? "#fff" : "currentColor"
      return label(x(c), y(r), {fill, "font-size": size, "text-anchor": "middle"}, crossed ? "×" : whole)
    }))
    const outlines = leading.filter(cluster => cluster.length > 1).flatMap(cluster => {
      const places = cluster.map(name => order.indexOf(name)).sort((a, b) => a - b)
      const spans = runs(places).map(([first, last]) => [first - 0.5, last + 0.5])
      const line = {fill: "none", stroke: colours.get(cluster[0]), "stroke-width": 3}
      return spans.flatMap(across => spans.map(down => box(across.map(x), down.map(y), line)))
    })
    const cell = place => [place - 0.5, place + 0.5]
    const ring = {fill: "none", stroke: style.selected, "stroke-width": 4}
    const rings = selected.map(([column, row]) => box(cell(column).map(x), cell(row).map(y), ring))
    return [...outlines, ...marks, ...rings]
  }

  // The chart's own numbers and picture change too, so that it never holds one and shows another.
  paintCells(z) {
    const [cells] = this.data
    z.forEach((row, r) => (cells.z[r] = row))
    const image = this.chart.querySelector(".hm image")
    const [width, height] = ["width", "height"].map(side => Number(image.getAttribute(side)))
    const [across, down, gap] = [width / z.length, height / z.length, cells.xgap]
    const [low, high] = cells.colorscale.map(([, colour]) => colour.match(/[\d.]+/g).map(Number))
    const rects = z.flatMap((row, r) => row.map((chance, c) => {
      const fill = `rgba(${low.map((value, k) => (value + chance * (high[k] - value)).toFixed(3))})`
      const [left, top] = [c * across + gap / 2, r * down + gap / 2]
      return `<rect x="${left}" y="${top}" width="${across - gap}" height="${down - gap}" fill="${fill}"/>`
    }))
    const frame = `xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"`
    const picture = `<svg ${frame} shape-rendering="crispEdges">${rects.join("")}</svg>`
    image.href.baseVal = `data:image/svg+xml,${encodeURIComponent(picture)}`
  }
}

class RankingCover extends Cover {
  static fits(chart, {aliases}) {
    return chart.layout.meta.aliases === aliases.length
  }

  numbersInFigure() {
    return this.data[2].x.map(length => length / this.meta.bar)
  }

  // The figure keeps its number of rows. The first is the truth's, if it is not among them.
  rows({weigher, chances}) {
    const truth = this.meta.truth ? weigher.find(this.meta.truth) : null
    let cumulative = 0
    const rows = leaders(chances, this.meta.rows).map((grouping, k) => {
      const chance = chances[grouping]
      cumulative += chance
      return {rank: k + 1, clusters: weigher.named(grouping), chance, cumulative, isTruth: grouping === truth}
    })
    if (truth === null || rows.some(row => row.isTruth)) return rows
    const chance = chances[truth] ?? 0
    const above = chances.filter(other => other > chance * (1 + 1e-9))
    const first = {rank: chance && above.length + 1, clusters: weigher.byName(this.meta.truth), chance, isTruth: true}
    first.cumulative = chance && above.reduce((a, b) => a + b, chance)
    return [first, ...rows.slice(0, this.meta.rows - 1)]
  }

  shapes(view, x, y) {
    const {characters, mostNamed, bar, left} = this.meta
    const {leading, style} = view
    const text = {fill: "currentColor", "font-size": 13}
    const spots = this.thumbnail(view.positions)
    const rows = this.rows(view).map(row => ({...row, colours: clusterColours(row.clusters, style, view.colours)}))
    const names = groupingNames(rows, leading, characters, mostNamed)
    this.numbers = rows.map(row => row.chance)
    return rows.flatMap(({rank, clusters, colours, chance, cumulative, isTruth}, row) => {
      const stripe = (share, paint) => box([x(0), x(bar * share)], [y(row + 0.05), y(row + 0.35)], {rx: 3, ...paint})
      const at = alias => [x(spots.get(alias)[0]), y(spots.get(alias)[1] + row)]
      const selected = JSON.stringify(clusters) === JSON.stringify(view.weigher.byName(this.meta.selected ?? []))
      const frame = {fill: "none", stroke: selected ? style.selected : "none", "stroke-width": 2, rx: 3}
      return [
        box([x(left - 0.005), x(1.01)], [y(row - 0.485), y(row + 0.485)], frame),
        stripe(1, {fill: style.grey, opacity: 0.09}),
        stripe(cumulative, {fill: style.faint}),
        stripe(chance, {fill: isTruth ? style.truth : style.blue}),
        label(x(0), y(row - 0.2), text, ...names[row], ...(isTruth ? ["  ", ["✓ truth", style.truth]] : [])),
        label(x(bar + 0.02), y(row + 0.2), {...text, "font-weight": "bold"}, percent(chance)),
        label(x(left), y(row), text, rank ? rank.toLocaleString("en") : "–"),
        ...clusters.filter(cluster => cluster.length > 1).map(cluster => shape("polyline", {
          points: cluster.map(at).sort((a, b) => a[0] - b[0]).join(" "),
          fill: "none", stroke: colours.get(cluster[0]), "stroke-width": 5, opacity: 0.5,
        })),
        ...clusters.flat().map(alias => {
          const [cx, cy] = at(alias)
          return shape("circle", {cx, cy, r: 3, fill: colours.get(alias)})
        }),
      ]
    })
  }

  thumbnail(positions) {
    const scales = this.meta.picture.map(([start, length], axis) => {
      const values = [...positions.values()].map(point => point[axis] ?? 0)
      const [low, high] = [Math.min(...values), Math.max(...values)]
      return point => start + length * (high > low ? (point[axis] - low) / (high - low) : 0.5)
    })
    return new Map([...positions].map(([name, point]) => [name, scales.map(scale => scale(point))]))
  }
}
