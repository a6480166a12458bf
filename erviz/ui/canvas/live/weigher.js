// The posterior for any positions and σ, from the part of each weight that depends on neither.

function bytesOf(base64) {
  return Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))
}

// ln of Eq. (14) or (15), as in association/evidence/positions.py.
function logEvidence(points, {sigma, gaussian}) {
  const [k, variance] = [points.length, sigma * sigma]
  let total = 0
  for (let axis = 0; axis < points[0].length; axis++) {
    let mean = 0
    for (const point of points) mean += point[axis] / k
    for (const point of points) total -= (point[axis] - mean) ** 2 / (2 * variance)
    total += gaussian
      ? (Math.log(variance / (k + variance)) - (k * mean * mean) / (k + variance)) / 2
      : Math.log(variance / (2 * k)) / 2
  }
  return total
}

// As one more point joins `others`, their log evidence is a parabola: its peak and its curvature.
function parabola(others, dimensions, {sigma, gaussian}) {
  const variance = sigma * sigma
  const pull = others.length + (gaussian ? variance : 0)
  const sum = axis => others.reduce((total, point) => total + point[axis], 0)
  const peak = Array.from({length: dimensions}, (_, axis) => (pull ? sum(axis) / pull : 0))
  return {peak, curvature: pull / (2 * variance * (pull + 1))}
}

function logAdd(a, b) {
  const top = Math.max(a, b)
  return top === -Infinity ? top : top + Math.log1p(Math.exp(-Math.abs(a - b)))
}

// A cluster is a list of places in `aliases`. A scene has `points` in that order, `sigma` and
// `gaussian`.
class Weigher {
  clusters = [] // each distinct one
  members = [] // the clusters of each grouping in turn,
  starts = [0] // and where each grouping's begin

  constructor({digest, aliases, labels, logWeights}) {
    this.digest = digest
    this.aliases = aliases
    this.logWeights = new Float64Array(bytesOf(logWeights).buffer)
    const [mates, n, numbers] = [bytesOf(labels), aliases.length, new Map()]
    for (let row = 0; row < mates.length; row += n) {
      const masks = Array(n).fill(0)
      for (let place = 0; place < n; place++) masks[mates[row + place]] |= 1 << place
      for (const mask of masks.filter(Boolean)) {
        if (!numbers.has(mask)) {
          numbers.set(mask, this.clusters.length)
          this.clusters.push([...aliases.keys()].filter(place => (mask >> place) & 1))
        }
        this.members.push(numbers.get(mask))
      }
      this.starts.push(this.members.length)
    }
  }

  numbersOf(grouping) {
    return this.members.slice(this.starts[grouping], this.starts[grouping + 1])
  }

  clustersOf(grouping) {
    return this.numbersOf(grouping).map(c => this.clusters[c])
  }

  byName(clusters) {
    return clusters.map(cluster => cluster.map(place => this.aliases[place]))
  }

  named(grouping) {
    return this.byName(this.clustersOf(grouping))
  }

  // Which grouping has these clusters, or −1.
  find(clusters) {
    const wanted = JSON.stringify(clusters)
    if (this.sought?.wanted !== wanted) {
      const matches = (_, grouping) => JSON.stringify(this.clustersOf(grouping)) === wanted
      this.sought = {wanted, grouping: this.logWeights.findIndex(matches)}
    }
    return this.sought.grouping
  }

  scores(evidence) {
    const {members, starts} = this
    const scores = this.logWeights.slice()
    for (let grouping = 0; grouping < scores.length; grouping++) {
      for (let k = starts[grouping]; k < starts[grouping + 1]; k++) scores[grouping] += evidence[members[k]]
    }
    return scores
  }

  // The probability of each grouping, and of each pair.
  weigh(scene) {
    const {aliases, clusters, members, starts} = this
    const scores = this.scores(clusters.map(c => logEvidence(c.map(place => scene.points[place]), scene)))
    const top = scores.reduce((a, b) => Math.max(a, b))
    const weights = scores.map(score => Math.exp(score - top))
    const total = weights.reduce((a, b) => a + b)
    const chances = weights.map(weight => weight / total)
    const ofCluster = new Float64Array(clusters.length)
    for (let grouping = 0; grouping < chances.length; grouping++) {
      for (let k = starts[grouping]; k < starts[grouping + 1]; k++) ofCluster[members[k]] += chances[grouping]
    }
    const pairs = aliases.map(() => aliases.map(() => 0))
    clusters.forEach((cluster, c) => {
      for (const a of cluster) for (const b of cluster) pairs[a][b] += ofCluster[c]
    })
    const pair = (a, b) => Math.min(pairs[aliases.indexOf(a)][aliases.indexOf(b)], 1)
    return {chances, pair}
  }

  // The log odds that `a` and `b` are one, as a function of where `mover` lies.
  // Groupings are summed once for each cluster that it can be in, so a spot costs little.
  landscape(scene, mover, [a, b]) {
    const [moving, first, second] = [mover, a, b].map(name => this.aliases.indexOf(name))
    const homes = new Map()
    const evidence = this.clusters.map((cluster, c) => {
      const others = cluster.filter(place => place !== moving).map(place => scene.points[place])
      if (others.length === cluster.length) return logEvidence(others, scene)
      const home = parabola(others, scene.points[0].length, scene)
      homes.set(c, {...home, sums: [-Infinity, -Infinity]})
      return logEvidence([...others, home.peak], scene)
    })
    const joins = this.clusters.map(cluster => cluster.includes(first) && cluster.includes(second))
    this.scores(evidence).forEach((score, grouping) => {
      const numbers = this.numbersOf(grouping)
      const {sums} = homes.get(numbers.find(c => homes.has(c)))
      const side = Number(numbers.some(c => joins[c]))
      sums[side] = logAdd(sums[side], score)
    })
    const sides = [0, 1].map(side => [...homes.values()]
      .map(({peak, curvature, sums}) => ({peak, curvature, height: sums[side]}))
      .filter(({height}) => height > -Infinity))
    const logMass = (hills, point) => {
      let [top, mass] = [-Infinity, 0]
      for (const {peak, curvature, height} of hills) {
        let score = height
        for (let axis = 0; axis < point.length; axis++) score -= curvature * (point[axis] - peak[axis]) ** 2
        if (score > top) [top, mass] = [score, 1 + mass * Math.exp(top - score)]
        else if (score > top - 40) mass += Math.exp(score - top)
      }
      return top + Math.log(mass)
    }
    return point => logMass(sides[1], point) - logMass(sides[0], point)
  }
}

// The places of the k largest chances, the largest first.
function leaders(chances, k) {
  const best = []
  chances.forEach((chance, grouping) => {
    if (!chance || (best.length === k && chance <= chances[best.at(-1)])) return
    best.splice(best.findLastIndex(other => chances[other] >= chance) + 1, 0, grouping)
    best.length = Math.min(best.length, k)
  })
  return best
}
