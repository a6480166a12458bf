// Where the alias in hand would make the selected pair 10%, 50% and 90% probable.

const LEVELS = [0.1, 0.5, 0.9]
const MESH = 10 // pixels between the spots at which the odds are worked out

// The pieces of one level's line through a grid of heights, by marching squares.
function isoline(heights, level) {
  const segments = []
  for (let row = 0; row + 1 < heights.length; row++) {
    for (let column = 0; column + 1 < heights[0].length; column++) {
      const corners = [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]]
      const crossings = corners.flatMap(([x, y], k) => {
        const [nextX, nextY] = corners[(k + 1) % 4]
        const [here, there] = [heights[y][x] - level, heights[nextY][nextX] - level]
        if (here > 0 === there > 0) return []
        const share = here / (here - there)
        return [[MESH * (x + share * (nextX - x)), MESH * (y + share * (nextY - y))]]
      })
      for (let k = 0; k < crossings.length; k += 2) segments.push(crossings.slice(k, k + 2))
    }
  }
  return segments
}

// `logOdds` takes a position. The alias's own, `home`, gives any axis that is out of sight.
function contours(camera, logOdds, home) {
  const steps = length => Array.from({length: Math.ceil(length / MESH) + 1}, (_, k) => k * MESH)
  const [width, height] = camera.size
  const heights = steps(height).map(y => steps(width).map(x => logOdds(camera.exactPosition([x, y], home))))
  const inSight = ([x, y]) => x > 40 && x < width - 24 && y > 60 && y < height - 30
  const taken = []
  return LEVELS.flatMap(level => {
    const segments = isoline(heights, Math.log(level / (1 - level)))
    if (!segments.length) return []
    const line = shape("path", {d: segments.map(([from, to]) => `M${from}L${to}`).join(""), "data-level": level})
    const spots = segments.map(([from]) => from).filter(inSight).sort((a, b) => a[1] - b[1])
    const spot = spots.find(spot => taken.every(other => distance(spot, other) > 34))
    if (!spot) return [line]
    taken.push(spot)
    return [line, shape("text", {x: spot[0], y: spot[1]}, `${100 * level}%`)]
  })
}
