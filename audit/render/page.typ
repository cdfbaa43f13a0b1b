// The pages of a PDF. `pdf.py` supplies the data; its strings are set as text, never evaluated.

#let data = json(bytes(sys.inputs.document))
#let colours = data.colours.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let hairline = 0.4pt + colours.hairline

// Text

#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.78em, body)

// An empty box lets a line break there, and adds no character to what a reader copies.
#let breakable(words) = {
  show regex("\S{32,}"): run => run.text.clusters().chunks(4).map(array.join).join(box())
  words
}

#let written(cell) = {
  let pieces = cell.pieces.enumerate().filter(((_, piece)) => piece != "")
  let body = breakable({
    for (index, piece) in pieces { if calc.odd(index) { mono(piece) } else { text(piece) } }
  })
  if cell.tone == none { return [#body] }
  let weight = if cell.tone == "faint" { "regular" } else { "bold" }
  text(fill: colours.at(cell.tone), weight: weight, body)
}

#let tint(tone, strength) = {
  let colour = if tone == "doubt" { rgb("#e0a800") } else { colours.at(tone) }
  colour.lighten(100% - strength)
}

// Tables

#let padding = 0.5em
#let underlined = (bottom: hairline, rest: none)

// The least width that a column can be read at, and the width at which nothing wraps.
#let width-range(kind, heading, cells) = {
  let width(body) = measure(body).width + 2 * padding.to-absolute() + 0.5pt
  let widest = width(stack(..cells.map(written)))
  let wraps = kind == "prose" or cells.any(cell => cell.pieces.len() > 1)
  let least = if wraps { calc.min(widest, 10em.to-absolute()) } else { widest }
  if heading == none { return (least, widest) }
  let words = heading.pieces.join().split(" ").map(strong)
  let longest-word = calc.min(width(stack(..words)), 10em.to-absolute())
  (calc.max(least, longest-word), calc.max(widest, width(strong(written(heading)))))
}

// Widths that fill the room, and the scale of type at which they do. Figures are never wrapped.
#let fit(ranges, room, kinds) = {
  let least = ranges.map(array.first).sum()
  let most = ranges.map(array.last).sum()
  if least >= room { return (ranges.map(((low, _)) => low * (room / least)), room / least) }
  if most <= room {
    // A first column of numbers stays by the margin, under its heading.
    let fixed = int(kinds.len() > 1 and kinds.first() == "number")
    let share = (room - most) / (kinds.len() - fixed)
    return (ranges.enumerate().map(((x, (_, high))) => high + if x >= fixed { share }), 1)
  }
  (ranges.map(((low, high)) => low + (high - low) * ((room - least) / (most - least))), 1)
}

#let data-table(item) = layout(room => {
  let kinds = item.columns
  let rows = item.rows + if item.total != none { (item.total,) }
  let ranges = kinds.enumerate().map(((index, kind)) => {
    let heading = if item.headings != none { item.headings.at(index) }
    let (least, most) = width-range(kind, heading, rows.map(row => row.at(index)))
    let extra = if item.total == none { 1 } else { 1.06 } // a total is bold, and so wider
    if kind == "move" { (2em.to-absolute(),) * 2 } else { (least * extra, most * extra) }
  })
  let (widths, scale) = fit(ranges, room.width, kinds)
  let is-chart = "move" in kinds
  let body-cell(cell, kind) = if kind == "move" and cell.tone != none {
    let fill = tint(cell.tone, if cell.tone == "faint" { 7% } else { 16% })
    table.cell(fill: fill, stroke: 0.8pt + white, written(cell))
  } else { written(cell) }

  set text(size: scale * 1em)
  set par(leading: 0.5em)
  set table.cell(breakable: rows.any(row => row.any(cell => cell.pieces.join().len() > 400)))
  table(
    columns: widths,
    align: (x, _) => (number: right, move: center).at(kinds.at(x), default: left),
    inset: (x, _) => (
      y: if is-chart { 0.36em } else { 0.45em },
      left: if x == 0 { 0em } else { padding },
      right: if x == kinds.len() - 1 and not is-chart { 0em } else { padding },
    ),
    stroke: if is-chart { none } else { underlined },
    ..if item.headings != none {
      let cells = item.headings.map(cell => table.cell(align: bottom, strong(written(cell))))
      (table.header(..cells, table.hline(stroke: 0.6pt + colours.ink)),)
    },
    ..item.rows.map(row => row.zip(kinds).map(pair => body-cell(..pair))).flatten(),
    ..if item.total != none {
      (table.hline(stroke: 0.8pt + colours.rule), ..item.total.map(cell => strong(written(cell))))
    },
  )
})

#let facts(pairs) = layout(room => {
  let widest = measure(stack(..pairs.map(pair => written(pair.first())))).width
  set par(leading: 0.5em)
  table(
    columns: (calc.min(calc.max(widest + 18pt, 0.24 * room.width), 0.42 * room.width), 1fr),
    inset: (x, _) => (y: 0.42em, left: 0pt, right: if x == 0 { 12pt } else { 0pt }),
    stroke: underlined,
    ..pairs.map(((name, value)) => (text(colours.muted, written(name)), written(value))).flatten(),
  )
})

// Blocks and sections

#let paragraph(cell) = if cell.tone == none {
  par(written(cell))
} else if cell.tone == "faint" {
  par(text(size: 0.9em, written(cell)))
} else {
  block(
    width: 100%,
    inset: (x: 10pt, y: 9pt),
    fill: tint(cell.tone, 9%),
    stroke: (left: 2.5pt + colours.at(cell.tone)),
    breakable: cell.pieces.join().len() > 1000,
    written(cell),
  )
}

// What is short is not split between pages.
#let kept-together(body) = layout(room => {
  let is-short = measure(body, width: room.width).height < 0.42 * room.height
  block(breakable: not is-short, body)
})

#let shown(item) = if item.kind == "table" {
  if item.columns != () { text(size: 0.92em, kept-together(data-table(item))) }
} else if item.kind == "facts" {
  if item.pairs != () { kept-together(facts(item.pairs)) }
} else if item.kind == "bullets" {
  list(..item.items.map(written))
} else if item.kind == "picture" {
  block(above: 1.6em, below: 1.4em, breakable: false, {
    image(bytes(item.svg), format: "svg", width: 100%, alt: item.alt)
    if item.note != none { paragraph(item.note) }
  })
} else {
  paragraph(item.text)
}

#let section(item, is-listed: true, may-break: true) = {
  if item.starts_page and may-break { pagebreak(weak: true) }
  if item.title == "" { v(1.4em, weak: true) } else {
    show heading: set text(size: if item.is_part { 17pt } else { 12.5pt })
    let title = heading(
      level: item.depth + 1,
      numbering: if item.is_part { (..) => item.number },
      outlined: is-listed,
      bookmarked: true,
      item.title,
    )
    block(
      width: 100%,
      sticky: true,
      above: 1.7em,
      below: 0.8em,
      inset: (bottom: if item.is_part { 7pt } else { 0pt }),
      stroke: if item.is_part { (bottom: 0.6pt + colours.accent) },
      breakable(title),
    )
  }
  for (index, each) in item.blocks.enumerate() {
    // A table, or a list of facts, stays on the page of its caption. A table stays with its key.
    let next = item.blocks.at(index + 1, default: (kind: none))
    let is-caption = index == 0 and each.kind == "paragraph" and next.kind in ("table", "facts")
    let has-key = each.kind == "table" and next.kind == "paragraph" and next.text.tone == "faint"
    if is-caption or has-key { block(sticky: true, width: 100%, shown(each)) } else { shown(each) }
  }
}

// The document

#let margin-note(body) = text(size: 8.5pt, fill: colours.muted, body)
#let abridged(words, most) = {
  let clusters = words.clusters()
  if clusters.len() > most { clusters.slice(0, most).join() + "…" } else { words }
}

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: colours.ink, lang: "en")
#set text(number-width: "tabular", ligatures: false, hyphenate: false)
#set par(leading: 0.6em, spacing: 1em)
#set list(marker: text(colours.muted)[•], spacing: 0.75em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 24mm, bottom: 22mm),
  header: context if here().page() > 1 {
    block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: hairline), {
      margin-note(abridged(data.title, 100))
    })
  },
  footer: context margin-note(grid(
    columns: (1fr, auto),
    gutter: 1em,
    breakable(mono(text(size: 1.15em, data.reference))),
    [page #here().page() of #counter(page).final().first()],
  )),
)
#show heading: it => block(text(fill: colours.accent, {
  if it.numbering != none { text(colours.muted, (it.numbering)()) + h(0.6em) }
  it.body
}))

#block(width: 100%, inset: (bottom: 11pt), below: 1.4em, stroke: (bottom: 1.2pt + colours.accent), {
  set par(leading: 0.4em, spacing: 12pt)
  if data.logo != none {
    let logo = image.with(bytes(data.logo), format: "png", alt: "The issuer's logo")
    context if measure(logo(height: 18mm)).width > 60mm { logo(width: 60mm) } else {
      logo(height: 18mm)
    }
  }
  if data.reference != "" { par(text(colours.muted, breakable(mono(data.reference)))) }
  par(text(size: 22pt, weight: "bold", fill: colours.accent, breakable(data.title)))
  if data.subtitle != "" { par(text(size: 12.5pt, fill: colours.muted, breakable(data.subtitle))) }
})

#for item in data.front { section(item, is-listed: false) }

#if data.has_contents {
  if data.front != () { pagebreak(weak: true) }
  let contents = (title: "Contents", depth: 0, is_part: false, starts_page: false, blocks: ())
  section(contents, is-listed: false)
  set outline.entry(fill: text(colours.rule, repeat(gap: 0.3em)[.]))
  show outline.entry.where(level: 1): set block(above: 1em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  show outline.entry.where(level: 2): set block(above: 0.5em)
  set text(size: 10pt)
  outline(title: none)
}

#for (index, item) in data.body.enumerate() {
  section(item, may-break: index > 0 or data.has_contents)
}
