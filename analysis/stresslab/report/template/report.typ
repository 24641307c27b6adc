// The report. Its text arrives as JSON strings, which Typst never reads as markup.

#import "assumptions.typ": show-assumptions
#import "parts.typ": show-part
#import "style.typ": *
#import "summary.typ": masthead, show-summary, show-targets

#let report = json(bytes(sys.inputs.document))
#show: house-style.with(report.title)

#let show-study(section, title) = {
  let short = (..section.findings, section.question).join().len() < 1500 and section.targets.len() < 6
  block(breakable: not short, width: 100%, above: 2.4em, {
    title
    if section.question != "" { par(emph(section.question)) }
    par(aside(section.basis))
    block(above: 1.1em, list(..section.findings))
    show-targets(section.targets)
  })
  for note in section.notes.dedup() { par(text(size: 9.5pt)[#emph[Note.] #note]) }
  for part in section.parts { show-part(part) }
}

#if report.sections.len() == 1 {
  masthead(report)
  show-study(report.sections.first(), [= Findings])
} else {
  show-summary(report)
  pagebreak()
  for (number, section) in report.sections.enumerate(start: 1) {
    show-study(section, [#heading[#number#h(0.6em)#section.title]#label("study-" + str(number))])
  }
}

#show-assumptions(report.sections)

#block(breakable: false, sticky: true, above: 2.4em)[
  = How to repeat the run

  #if report.sections.any(section => section.sampled) [
    A sampled figure comes from playing the rules many times with simulated dice. Its 95% interval
    holds the model's true value 19 times in 20, and it is rounded to what that interval supports.
  ]
  #if report.sections.any(section => not section.sampled) [
    An exact figure follows every way that the dice can fall, so it has no sampling error.
  ]
  #if report.repeat != () [
    With stresslab #report.version, this gives the same figures on any machine:
  ] else [
    The figures come from stresslab #report.version.
  ]
]
#if report.repeat != () {
  let code = raw(report.repeat.join("\n"), block: true)
  block(fill: wash, inset: 9pt, width: 100%, sticky: true, code)
}

#block(breakable: false, above: 1.6em, aside[
  This report is unofficial. The authors and publishers of the games that it models have not made,
  reviewed or endorsed it, and the games belong to their owners.
])
