// The browser tab's side of kept work: its key, its history, and its word on each connection.

const ITEM = "erviz-tab"
const NARROW = matchMedia("(max-width: 760px)")

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(ITEM))
  } catch {
    return null
  }
}

function store(record) {
  try {
    sessionStorage.setItem(ITEM, JSON.stringify(record))
  } catch {
    // With storage barred, the key lasts until the next reload.
  }
}

// Those that decisions.js has kept, of every file.
function forgetDecisions() {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith("erviz-decisions:")) localStorage.removeItem(key)
    }
  } catch {
    // With storage barred, there are none.
  }
}

function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(6)), n => n.toString(36)).join("-")
}

// Streamlit adds an entry to the history for every change of the query. Only a step deserves one.
// Each entry is marked with its visit, by which the server knows where Back has led.
function keepHistory(steps, visit) {
  const marking = write => (state, unused, address) => write.call(history, {...state, visit}, unused, address)
  const push = marking(history.pushState)
  history.replaceState = marking(history.replaceState)
  history.replaceState(history.state, "")
  history.pushState = (state, unused, address) => {
    const [from, to] = [new URL(location.href), new URL(address, location.href)]
    const stepped = name => {
      const [before, after] = [from, to].map(url => url.searchParams.get(name))
      return before && after && before !== after
    }
    if (from.pathname !== to.pathname || steps.some(stepped)) push(state, unused, address)
    else history.replaceState(state, unused, address)
  }
}

// A new session knows no widget, and would drop the first click. A greeting has it draw them.
function onReconnection(greet) {
  const app = document.querySelector("[data-testid=stApp]")
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && greet())
    .observe(app, {attributeFilter: ["data-test-connection-state"]})
}

// After the first click of two, the next assumption's Remove has moved under the pointer.
function ignoreSecondClickOnRemove() {
  const isRemove = event => event.target.closest?.("[class*=st-key-assumption-remove]")
  addEventListener("click", event => event.detail > 1 && isRemove(event) && event.stopPropagation(), true)
}

function begin(steps) {
  const arrival = performance.getEntriesByType("navigation")[0]?.type
  const earlier = stored()
  // A duplicated tab gets a copy of the storage of one that is still open.
  const copied = earlier?.open && arrival !== "reload" && !document.wasDiscarded
  const record = earlier && !copied ? earlier : {key: newKey(), stakes: {}}
  const visit = (arrival !== "navigate" && history.state?.visit) || newKey()
  const tab = {
    greetings: 0,
    update: changes => store(Object.assign(record, changes)),
    greet() {
      const {key, stakes} = record
      tab.send({key, stakes, visit, narrow: NARROW.matches, number: ++tab.greetings})
    },
  }
  tab.update({open: true})
  addEventListener("pageshow", () => tab.update({open: true}))
  addEventListener("pagehide", () => tab.update({open: false}))
  ignoreSecondClickOnRemove()
  keepHistory(steps, visit)
  onReconnection(tab.greet)
  NARROW.addEventListener("change", tab.greet)
  return tab
}

export default function ({data, setStateValue}) {
  if (data.task === "greet") {
    const tab = (window.ervizTab ??= begin(data.steps))
    tab.send = greeting => setStateValue("greeting", greeting)
    if (!data.heard) tab.greet()
  } else if (data.task === "note") {
    window.ervizTab.update({stakes: data.stakes})
    window.onbeforeunload = data.unsaved ? event => event.preventDefault() : null
  } else {
    window.ervizTab.update({key: newKey(), stakes: {}})
    forgetDecisions()
    window.onbeforeunload = null
    location.replace(location.pathname)
  }
}
