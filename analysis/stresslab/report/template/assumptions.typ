// What the findings rest on: for each game, the changes first, then the rest by its source.

#import "style.typ": *

#let sources = (
  text: ("Published Stress rules", "published Stress rule"),
  game: ("Published surrounding rules", "published rule"),
  ours: ("Our assumptions", none),
)

#let subtitle(body) = block(sticky: true, above: 1.2em, below: 0.6em, overline(body))

#let settings-table(rows, changed: false) = block(above: 0.6em, {
  show table: set text(size: 9pt)
  let meaning(row) = text(fill: quiet, row.description)
  let default(row) = {
    let published = sources.at(row.source).last()
    row.default
    if published != none [ #emph[(#published)]]
  }
  if changed {
    let cells = rows.map(row => (row.label, strong(row.value), default(row), meaning(row)))
    ruled((22%, 24%, 14%, 40%), ("Setting", "Here", "Default", "Meaning"), cells.flatten())
  } else {
    let cells = rows.map(row => (row.label, row.value, meaning(row)))
    ruled((27%, 14%, 59%), ("Setting", "Value", "Meaning"), cells.flatten())
  }
})

#let changes(uses, numbered) = for changed in uses.map(use => use.changed).dedup() {
  let studies = uses.filter(use => use.changed == changed).map(use => str(use.study)).dedup()
  let noun = if studies.len() == 1 { "study" } else { "studies" }
  let where = if numbered { " in " + noun + " " + studies.join(", ", last: " and ") }
  subtitle("Changed from the defaults" + where)
  if changed == () { text(size: 9.5pt)[Nothing.] } else { settings-table(changed, changed: true) }
}

#let game-assumptions(uses, numbered) = {
  let all(field) = uses.map(use => use.at(field)).flatten().dedup()
  set text(size: 9.5pt)
  changes(uses, numbered)
  for (source, (name, _)) in sources {
    let rows = all("kept").filter(row => row.source == source)
    let fixed = if source == "ours" { all("fixed") } else { () }
    if rows + fixed != () { subtitle(name) }
    list(spacing: 0.55em, ..fixed)
    if rows != () { v(0.3em) + settings-table(rows) }
  }
  if all("off") != () { par(aside[*Off, or left at zero:* #all("off").join("; ").]) }
}

#let show-assumptions(sections) = {
  let uses = sections
    .enumerate(start: 1)
    .map(((study, section)) => section.setups.map(setup => setup + (study: study)))
    .flatten()
  if uses == () { return }
  [= What the findings rest on]
  block(sticky: true)[
    The figures describe a model of the rules, in which players follow fixed habits. Where a game's
    text gives no number or leaves a choice open, the model assumes one. A setting holds in every
    study that does not change it.
  ]
  for game in uses.map(use => use.game).dedup() {
    heading(level: 2, game)
    game-assumptions(uses.filter(use => use.game == game), sections.len() > 1)
  }
}
