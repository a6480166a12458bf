// Saves bytes that begin with the line "token/name", once for each token.

export default function ({data, setTriggerValue}) {
  const end = data.indexOf(10)
  const [token, name] = new TextDecoder().decode(data.subarray(0, end)).split("/")
  const saved = (window.ervizSaved ??= new Set())
  if (!saved.has(token)) {
    saved.add(token)
    const href = URL.createObjectURL(new Blob([data.subarray(end + 1)]))
    Object.assign(document.createElement("a"), {href, download: name}).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
  }
  setTriggerValue("done", true)
}
