// Tables, figures and told contests.

#import "style.typ": *

#let titled(noun, part) = block(sticky: true, above: 1.7em, below: 0.7em, {
  let number = counter(noun)
  if noun != "" {
    number.step()
    text(fill: accent, weight: "bold")[#noun #context number.display().#h(0.5em)]
  }
  strong(part.title)
  if part.caption != "" { block(above: 0.55em, aside(part.caption)) }
})

// One hue from white to dark, so that the order survives greyscale and colour blindness.
#let shaded(cell, shade) = if shade == 0 { cell } else {
  let fill = color.mix((rgb("#4f9bd0"), shade * 100%), (white, 100% - shade * 100%), space: rgb)
  table.cell(fill: fill, cell)
}

#let is-figures(column) = {
  let filled = column.filter(cell => cell != "")
  let figure = regex("^[-+−<>≈±]?\s?[0-9][0-9.,]*(%|×|\s|$)")
  2 * filled.filter(cell => cell.contains(figure)).len() > filled.len()
}

#let show-table(part) = block(breakable: part.rows.len() > 16, width: 100%, above: 1.7em, {
  let count = part.columns.len()
  let figures = range(count).map(x => x > 0 and is-figures(part.rows.map(row => row.at(x))))
  let cells = part.rows.enumerate().map(((y, row)) => {
    if part.shades == none { return row }
    row.zip(part.shades.at(y)).map(pair => shaded(..pair))
  })
  let make(columns, size) = {
    ruled(columns, part.columns, cells.flatten(), size: size, align: (x, _) => {
      if figures.at(x) { right } else { left }
    })
  }
  titled("Table", part)
  layout(room => {
    let size = if count > 9 { 8pt } else { 9.5pt }
    let rest = count - 1
    // Even columns where they fit, as in a grid of chances; else each takes what it needs.
    let widest = calc.max(0pt, ..part.rows.map(row => row.slice(1)).flatten().dedup().map(cell => {
      measure(text(size: size, cell)).width + 11pt
    }))
    let first = calc.max(..(part.columns, ..part.rows).map(row => {
      measure(text(size: size, strong(row.first()))).width + 11pt
    }))
    if first + rest * calc.max(widest, 40pt) <= room.width { make((auto,) + (1fr,) * rest, size) } else if (
      measure(make(count, size)).width < room.width
    ) { make((1fr,) + (auto,) * rest, size) } else { make(count, size) }
  })
})

#let show-figure(part) = block(breakable: false, width: 100%, above: 1.7em, {
  titled("Figure", part)
  align(center, image(bytes(part.svg), format: "svg", alt: part.title))
})

#let show-story(part) = {
  titled("", part)
  set text(size: 9.5pt)
  set par(leading: 0.45em)
  set grid.cell(breakable: false)
  grid(
    columns: (auto, 1fr),
    inset: (x: 5pt, y: 4pt),
    stroke: (y: hairline),
    ..part
      .rounds
      .map(((heading, lines)) => (text(fill: accent, heading), lines.join(linebreak())))
      .flatten(),
  )
}

#let show-part(part) = (table: show-table, figure: show-figure, story: show-story).at(part.kind)(
  part,
)
