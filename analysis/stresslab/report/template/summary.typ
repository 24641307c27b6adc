// Page one: the question, the findings and the targets.

#import "style.typ": *

// The word carries the verdict; colour only repeats it.
#let badge(status) = {
  let (fill, colour) = (
    met: (accent, white),
    missed: (rgb("#f5b971"), ink),
    undecided: (rgb("#e3e6ea"), ink),
  ).at(status)
  box(fill: fill, radius: 2pt, width: 64pt, outset: (y: 3pt), align(center, text(
    size: 9.5pt,
    fill: colour,
    weight: "bold",
    upper(status.first()) + status.slice(1),
  )))
}

#let show-targets(targets) = if targets != () {
  block(above: 1.1em, grid(
    columns: (auto, 1fr),
    column-gutter: 9pt,
    row-gutter: 10pt,
    ..targets.map(target => (badge(target.status), target.sentence)).flatten(),
  ))
}

#let masthead(report) = {
  let games = report.sections.map(section => section.setups.map(setup => setup.game))
  let names = games.flatten().dedup()
  overline(("Balance report", ..if names.len() < 4 { names }).join("  ·  "))
  block(above: 0.9em, below: 1.2em, {
    set par(leading: 0.4em)
    text(size: 23pt, weight: "bold", report.title)
  })
  if report.question not in (none, "") {
    block(fill: wash, stroke: (left: 2.5pt + accent), inset: (x: 11pt, y: 10pt), width: 100%, text(
      size: 12pt,
      report.question,
    ))
  }
}

#let study-summary(number, section, most, premise) = {
  let place = label("study-" + str(number))
  block(sticky: true, above: 1.5em, below: 0.65em, link(place, {
    strong[#text(fill: accent)[#number]#h(0.6em)#section.title]
    h(1fr)
    aside[page #context counter(page).at(place).first()]
  }))
  if premise and section.question != "" {
    block(sticky: true, above: 0.65em, below: 0.75em, aside(emph(section.question)))
  }
  set text(size: 10.5pt)
  list(spacing: 0.65em, ..section.findings.slice(0, calc.min(most, section.findings.len())))
  show-targets(section.targets)
}

#let summary(report, most, premise) = {
  masthead(report)
  heading(outlined: false, bookmarked: true)[Findings]
  for (number, section) in report.sections.enumerate(start: 1) {
    study-summary(number, section, most, premise)
  }
}

// Each study gives as many of its findings as leave room for all the studies on one page.
#let show-summary(report) = layout(room => {
  let drafts = (6, 5, 4, 3, 2).map(most => summary(report, most, true))
  drafts += (2, 1).map(most => summary(report, most, false))
  let fits(draft) = measure(draft, width: room.width).height < room.height - 12pt
  drafts.filter(fits).at(0, default: drafts.last())
})
