// Saves a file that comes in pieces. Each begins with the line "token/piece/pieces/name".

export default function ({data, setTriggerValue}) {
  const end = data.indexOf(10)
  const [token, piece, pieces, name] = new TextDecoder().decode(data.subarray(0, end)).split("/")
  const saved = (window.ervizSaved ??= new Set())
  if (!saved.has(token)) {
    if (window.ervizPieces?.token !== token) window.ervizPieces = {token, blobs: []}
    const {blobs} = window.ervizPieces
    blobs[Number(piece)] = new Blob([data.subarray(end + 1)])
    if (blobs.length === Number(pieces)) {
      saved.add(token)
      window.ervizPieces = undefined
      const href = URL.createObjectURL(new Blob(blobs))
      Object.assign(document.createElement("a"), {href, download: name}).click()
      setTimeout(() => URL.revokeObjectURL(href), 60_000)
    }
  }
  setTriggerValue("done", true)
}
