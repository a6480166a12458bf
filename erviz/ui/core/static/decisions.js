// Keeps one piece of work's decisions in this browser, and reports earlier work on the same file.

const PREFIX = "erviz-decisions:"

export default function ({data, setTriggerValue}) {
  const file = `${PREFIX}${data.file}:`
  const own = file + data.work
  const report = {earlier: [], failed: false}
  try {
    if (data.text) localStorage.setItem(own, JSON.stringify({time: Date.now(), text: data.text}))
    else localStorage.removeItem(own)
    // Remove the old entries only now that their contents are safely stored.
    for (const work of data.settled) localStorage.removeItem(file + work)
  } catch {
    report.failed = Boolean(data.text) // the storage is full, or barred
  }
  try {
    report.earlier = Object.keys(localStorage)
      .filter(key => key.startsWith(file) && key !== own)
      .map(key => ({work: key.slice(file.length), ...JSON.parse(localStorage.getItem(key))}))
      .sort((a, b) => b.time - a.time)
  } catch {
    // Nothing can be read, so nothing is offered.
  }
  const told = (window.ervizTold ??= {})
  const isNews = told[own] ? report.failed !== data.failed : report.earlier.length || report.failed
  told[own] = true
  if (!isNews) return
  setTriggerValue("report", report)
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0) // the answer heads the page
}
