// A Plotly chart that is redrawn in place, with the copy of Plotly that Streamlit has loaded.

let turn = Promise.resolve()

// One chart a frame, so that the first is on screen before the next is begun.
function inTurn(draw) {
  const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)))
  turn = turn.then(draw).catch(console.error).then(painted)
}

function draw(chart) {
  const {figure, config} = chart.wanted
  const {fontFamily, color} = getComputedStyle(chart)
  const size = {width: chart.clientWidth, height: chart.clientHeight}
  const state = [figure, size.width, size.height, color].join()
  if (chart.drawn === state || !chart.isConnected) return
  chart.drawn = state
  const {data, layout} = JSON.parse(figure)
  const bgcolor = getComputedStyle(chart).getPropertyValue("--st-background-color")
  const themed = {font: {family: fontFamily, color}, hoverlabel: {bgcolor, font: {color}}}
  return window.Plotly.react(chart, data, {...layout, ...themed, ...size}, config)
}

export default function ({parentElement, data, setTriggerValue}) {
  let chart = parentElement.querySelector("[role=figure]")
  if (!chart) {
    chart = parentElement.appendChild(document.createElement("div"))
    chart.setAttribute("role", "figure")
    chart.wanted = data
    inTurn(async () => {
      while (!window.Plotly) await new Promise(requestAnimationFrame)
      await draw(chart)
      chart.on?.("plotly_click", ({points}) => setTriggerValue("click", points.at(-1).customdata))
    })
    new ResizeObserver(() => inTurn(() => draw(chart))).observe(chart)
  }
  chart.wanted = data
  chart.setAttribute("aria-label", data.alt)
  chart.style.height = data.height
  inTurn(() => draw(chart))
}
