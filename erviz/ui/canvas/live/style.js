// The wording and colours of plot/style.py and plot/ranking.py, for numbers that Python never sees.

function percent(chance) {
  if (chance <= 0 || chance >= 1 - 1e-12) return chance <= 0 ? "0%" : "100%"
  if (chance < 0.001 || chance > 0.999) return chance < 0.5 ? "<0.1%" : ">99.9%"
  return `${(100 * chance).toFixed(chance >= 0.0995 && chance < 0.99 ? 0 : 1)}%`
}

// A cluster takes the colour, among `inherited`, that most of its aliases have.
function clusterColours(grouping, {palette, grey}, inherited = new Map()) {
  const clusters = grouping.filter(cluster => cluster.length > 1)
  const claims = clusters.flatMap((cluster, k) => {
    const shades = cluster.map(name => inherited.get(name) ?? grey).filter(shade => shade !== grey)
    return [...new Set(shades)].map(colour => [shades.filter(shade => shade === colour).length, k, colour])
  })
  claims.sort((a, b) => b[0] - a[0] || a[1] - b[1] || (a[2] < b[2] ? -1 : 1))
  const chosen = []
  for (const [, k, colour] of claims) if (!chosen[k] && !chosen.includes(colour)) chosen[k] = colour
  const used = new Set(inherited.values())
  const spare = [false, true].flatMap(old => palette.filter(c => used.has(c) === old && !chosen.includes(c)))
  const colours = new Map(grouping.flat().map(name => [name, grey]))
  clusters.forEach((cluster, k) => {
    const colour = chosen[k] ?? spare.shift() ?? palette[k % palette.length]
    for (const name of cluster) colours.set(name, colour)
  })
  return colours
}

// Each row's name. One that would read as an earlier row's says how it differs from that.
function groupingNames(rows, leading, characters, mostNamed) {
  const lastCalled = new Map()
  return rows.map(row => {
    const name = groupingName(row.clusters, leading, row.colours, characters - 9 * row.isTruth, mostNamed)
    if (row.isTruth) return name
    const words = name.map(piece => (Array.isArray(piece) ? piece[0] : piece)).join("")
    const twin = lastCalled.get(words)
    lastCalled.set(words, row)
    return twin ? groupingName(row.clusters, twin.clusters, row.colours, characters, mostNamed, twin.rank) : name
  })
}

// A grouping's name, as pieces of text. Those in a colour are [text, colour].
function groupingName(grouping, other, colours, characters, mostNamed, rank) {
  const length = cluster => [...cluster.join(", ")].length
  let clusters = grouping.filter(cluster => cluster.length > 1)
  if (!clusters.length && !rank) return ["every alias alone"]
  const pieces = []
  if (rank || clusters.reduce((sum, cluster) => sum + length(cluster) + 4, 0) > characters) {
    const usual = new Set(other.map(cluster => JSON.stringify(cluster)))
    clusters = grouping.filter(cluster => !usual.has(JSON.stringify(cluster)))
    if (!clusters.length) return [`${grouping.length} entities, as outlined`]
    clusters.sort((a, b) => a.length - b.length).reverse()
    const whence = rank ? `from ${rank} ` : ""
    if (clusters.length > mostNamed) return [`differs ${whence}in ${clusters.length} of ${grouping.length} entities`]
    pieces.push(rank ? `as ${rank}, with ` : "but with ")
    characters -= pieces[0].length
  }
  for (const [k, cluster] of clusters.entries()) {
    const rest = ` and ${clusters.length - k} more`
    const kept = k + 1 < clusters.length ? rest.length : 0
    if (k && length(cluster) + 4 + kept > characters) return [...pieces, rest]
    const words = shortened(cluster.join(", "), Math.max(characters - 4 - kept, 8))
    pieces.push(k ? "  " : "", ["●", colours.get(cluster[0])], ` ${words}`)
    characters -= length(cluster) + 4
  }
  return pieces
}
