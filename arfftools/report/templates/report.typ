#let report = json("report.json")
#let accent = rgb("#0b5a8a")
#let faint = rgb("#5b6670")
#let rule = rgb("#c9d1d8")
#let sans = "DejaVu Sans"

#set document(title: report.title, date: datetime.today())
#set page(paper: "a4", margin: (x: 2cm, top: 2cm, bottom: 2.2cm), footer: context {
  set text(7pt, font: sans, fill: faint)
  grid(columns: (1fr, auto), gutter: 1cm, report.title, counter(page).display("1 / 1", both: true))
})
#set text(10.5pt, font: ("Libertinus Serif", sans), lang: "en", ligatures: false)
#set heading(numbering: "1.")
#show heading: set text(11.5pt, font: sans, fill: accent)
#show heading: set block(above: 1.8em, below: 0.9em)

// Long names have no spaces to break at, and would run into the next cell.
#let wrapped(words) = if words.len() < 26 { words } else {
  show regex("\S{26,}"): it => it.text.clusters().chunks(13).map(part => box(part.join())).join()
  words
}

#let caption(item, sticky: true) = if item.caption != "" {
  block(sticky: sticky, above: if sticky { 1.3em } else { 0.6em }, below: if sticky { 0.6em } else { 1.3em },
    text(9.5pt)[#strong(item.label) #item.caption])
}

// Set a table in smaller type until it fits.
#let fitted(body, smallest) = layout(space => {
  let natural = measure(text(8pt, font: sans, body)).width
  text(calc.max(smallest, 8pt * calc.min(1, 0.99 * (space.width / calc.max(natural, 1pt)))), font: sans, body)
})

#let marked(words, mark, bold) = {
  if bold { strong(wrapped(words)) } else { wrapped(words) }
  if mark != "" { sym.wj + box(width: 1.15em, inset: (left: 0.15em), align(left, mark)) }
}

#let grid-table(item) = {
  caption(item)
  // Each row takes a fifth of a megabyte to set, and a ranking of words has tens of thousands.
  let shown = calc.min(item.rows.len(), 1000)
  let (rows, marks, bold) = (item.rows, item.marks, item.bold).map(each => each.slice(0, shown).flatten())
  let figures = item.columns.len() > 4 and item.numeric.slice(2).all(it => it)
  let body = table(
    columns: item.columns.len(),
    align: (x, y) => (if item.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: none,
    inset: (x: if item.columns.len() > 6 { 0.45em } else { 0.6em }, y: 0.48em),
    fill: (_, y) => if y > 0 and calc.even(y) { rgb("#f4f6f8") },
    table.hline(stroke: 0.7pt),
    table.header(..item.columns.map(name => strong(wrapped(name))), table.hline(stroke: 0.4pt)),
    ..rows.zip(marks, bold).map(cell => marked(..cell)),
    table.hline(stroke: 0.7pt),
  )
  block(breakable: item.rows.len() > 20, fitted(body, if figures { 2pt } else if item.columns.len() > 8 { 5pt } else { 6.8pt }))
  if shown < item.rows.len() {
    text(9pt, fill: faint)[#(item.rows.len() - shown) more rows are in the HTML, CSV and JSON forms of this report.]
  }
}

#let matrix(item) = block(breakable: false, {
  caption(item)
  let turned = item.columns.len() > 5 and item.columns.any(name => name.len() > 4)
  fitted(table(
    columns: item.columns.len() + 1,
    align: (x, y) => (if x == 0 { right } else { center }) + (if y < 2 { bottom } else { horizon }),
    stroke: (x, y) => if x > 0 and y > 1 { 0.4pt + rule },
    inset: (x: if item.columns.len() > 12 { 0.3em } else { 0.8em }, y: 0.55em),
    [], table.cell(colspan: item.columns.len(), text(fill: faint, item.column_title)),
    text(fill: faint, item.row_title),
    ..item.columns.map(name => if turned { rotate(-90deg, reflow: true, name) } else { wrapped(name) }),
    ..item.rows.map(row => (
      wrapped(row.label),
      ..row.cells.map(cell => table.cell(
        fill: accent.lighten(100% - 90% * cell.shade),
        text(fill: if cell.shade > 0.6 { white } else if cell.text == "0" { rule } else { black }, cell.text),
      )),
    )).flatten(),
  ), 3pt)
})

#let listing(item) = {
  caption(item)
  let (lines, hidden) = (item.on_paper, item.hidden)
  let longest = calc.max(..lines.map(line => line.clusters().len()), 1)
  block(width: 100%, fill: rgb("#f6f7f9"), inset: 7pt, radius: 2pt, breakable: lines.len() > 25, {
    show raw: set text(calc.clamp(760 / longest, 4.6, 7.2) * 1pt)
    set par(leading: 0.4em)
    raw(lines.join("\n"), block: true)
    if hidden > 0 { text(9pt, fill: faint)[#hidden more lines are in the HTML and JSON forms of this report.] }
  })
}

#let gallery(item) = {
  caption(item)
  layout(space => {
    let width = (space.width - (item.columns - 1) * 5pt) / item.columns
    let tallest = calc.min(1.25 * width, 12cm)
    grid(columns: (width,) * item.columns, column-gutter: 5pt, row-gutter: 7pt, ..item.pictures.map(picture => {
      grid.cell(breakable: false, align(center, stack(spacing: 3pt,
        image(picture.file, width: calc.min(width, tallest / picture.aspect)),
        par(leading: 0.35em, text(6.2pt, font: sans, fill: faint, wrapped(picture.caption))),
      )))
    }))
  })
}

#let paragraph(item) = if item.tone == "plain" { par(justify: true, item.text) } else {
  let colour = if item.tone == "good" { rgb("#1a7f4b") } else { rgb("#b3261e") }
  block(width: 100%, inset: 8pt, fill: colour.lighten(93%), stroke: (left: 2pt + colour), item.text)
}

#let discussion(item) = block(breakable: false, width: 100%, {
  text(fill: faint, style: "italic", item.text)
  for _ in range(7) { block(above: 21pt, line(length: 100%, stroke: 0.4pt + rule)) }
})

#let drawing(item) = block(breakable: false, {
  caption(item)
  image(item.file, width: if item.wide { 100% } else { 8.2cm })
})

#let renderers = (
  paragraph: paragraph, discussion: discussion, listing: listing, grid: grid-table,
  matrix: matrix, gallery: gallery, drawing: drawing,
)
#let render(item) = renderers.at(item.kind)(item)

#block(below: 0.9em, text(18pt, font: sans, weight: "bold", fill: accent, wrapped(report.title)))
#if report.subtitle != "" { block(below: 0.8em, text(12pt, wrapped(report.subtitle))) }
#text(8pt, font: sans, fill: faint, report.created)
#line(length: 100%, stroke: 0.8pt + accent)

#for section in report.sections {
  heading(section.title)
  for row in section.rows {
    if row.len() == 1 { render(row.first()) } else {
      block(breakable: false, above: 1.3em, grid(columns: (1fr, 1fr), gutter: 0.6cm, ..row.map(render)))
    }
  }
}
