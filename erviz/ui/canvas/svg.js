// Names only ever go into an SVG as text nodes and attribute values.

function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...children)
  return element
}

// Cut in the middle, like style.literal, since a name's end may be what tells it from another.
function shortened(text, width) {
  const letters = [...text]
  if (letters.length <= width) return text
  const end = width >= 12 ? Math.floor(width / 3) : 0
  return [...letters.slice(0, width - end - 1), "…", ...letters.slice(letters.length - end)].join("")
}
