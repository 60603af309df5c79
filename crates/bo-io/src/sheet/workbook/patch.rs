//! Changes to the XML of a workbook's parts. Each replaces a stretch of text, and leaves the rest as it is.

use super::address::{Address, Area, MAX_COLUMNS, MAX_LINES};
use super::damaged;
use super::package::{children, parse};
use crate::Result;
use crate::sheet::{Changes, Value};
use roxmltree::{Document, Node};
use std::collections::BTreeMap;
use std::ops::Range;

/// Fails if [`cells`] could not change this sheet.
pub(super) fn check(sheet: &Document) -> Result<()> {
    let data = sheet_data(sheet)?;
    let rows = rows(data);
    let mut count = 0;
    for (&line, &row) in &rows {
        let cells = row_cells(row);
        let is_in_row = |cell: &Node| {
            cell.attribute("r").is_none_or(|r| Address::parse(r).is_some_and(|at| at.line == line))
        };
        if !cells.values().all(is_in_row) || !cells.values().is_sorted() {
            return Err(damaged(format_args!("a cell of row {line} is out of place")));
        }
        count += 1 + cells.len();
    }
    let is_counted =
        data.descendants().filter(|node| matches!(node.tag_name().name(), "row" | "c")).count() == count;
    if is_counted && rows.values().is_sorted() { Ok(()) } else { Err(damaged("its rows are out of order")) }
}

/// A sheet with `changes` by line. A cell keeps its format, and a new one gets that of its row or column.
pub(super) fn cells(text: &str, changes: &BTreeMap<usize, Changes>) -> Result<String> {
    let document = parse(text)?;
    let data = sheet_data(&document)?;
    let writer = CellWriter { sheet: document.root_element(), prefix: prefix(data) };
    let mut patch = Patch::default();
    let rows = rows(data);
    let mut last_rows = String::new();
    for (&line, cells) in changes {
        match rows.range(line..).next() {
            Some((&found, &row)) if found == line => writer.change_row(&mut patch, row, line, cells),
            Some((_, &below)) => patch.insert_before(below, writer.row(line, cells)),
            None => last_rows += &writer.row(line, cells),
        }
    }
    patch.append(data, last_rows);
    let last_line = changes.last_key_value().map_or(0, |(&line, _)| line);
    children(writer.sheet, "dimension").for_each(|node| patch.extend_area(node, last_line));
    Ok(patch.applied(text))
}

/// An Excel table that reaches down to `last_line`.
pub(super) fn table(text: &str, last_line: usize) -> Result<String> {
    let document = parse(text)?;
    let table = document.root_element();
    let mut patch = Patch::default();
    patch.extend_area(table, last_line);
    children(table, "autoFilter").for_each(|filter| patch.extend_area(filter, last_line));
    Ok(patch.applied(text))
}

/// The main part, with a request to recalculate on opening: formulas that use the changed cells hold old values.
pub(super) fn recalculation(text: &str) -> Result<String> {
    /// What the schema puts just before `calcPr`.
    const EARLIER: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    // `true` in place of `1` keeps it apart from XlsxWriter's request.
    const REQUEST: &str = r#"fullCalcOnLoad="true""#;
    let document = parse(text)?;
    let workbook = document.root_element();
    let mut patch = Patch::default();
    if let Some(settings) = children(workbook, "calcPr").next() {
        let name_end = settings.range().start + "<".len() + prefix(settings).len() + "calcPr".len();
        match settings.attribute_node("fullCalcOnLoad") {
            Some(old) if matches!(old.value(), "1" | "true") => {}
            Some(old) => patch.replace(old.range(), REQUEST.into()),
            None => patch.replace(name_end..name_end, format!(" {REQUEST}")),
        }
    } else if let Some(earlier) = workbook.children().rfind(|node| EARLIER.contains(&node.tag_name().name()))
    {
        let end = earlier.range().end;
        patch.replace(end..end, format!("<{}calcPr {REQUEST}/>", prefix(earlier)));
    }
    Ok(patch.applied(text))
}

/// Text for an element, in which nothing is markup. The format spells control characters as `_x0007_`.
pub(super) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}' => format!("_x{:04X}_", u32::from(c)),
        _ => c.to_string(),
    };
    text.replace("_x", "_x005F_x").chars().map(escape).collect()
}

fn sheet_data<'a>(sheet: &'a Document) -> Result<Node<'a, 'a>> {
    children(sheet.root_element(), "sheetData").next().ok_or_else(|| damaged("a sheet has no cells"))
}

fn rows<'a>(data: Node<'a, 'a>) -> BTreeMap<usize, Node<'a, 'a>> {
    numbered(data, "row", 1, |row| whole(row, "r").filter(|&line| line <= MAX_LINES))
}

fn row_cells<'a>(row: Node<'a, 'a>) -> BTreeMap<usize, Node<'a, 'a>> {
    numbered(row, "c", 0, |cell| Some(Address::parse(cell.attribute("r")?)?.column))
}

/// Rows by line, or cells by column. One that states no `number` follows the one before it.
fn numbered<'a>(
    parent: Node<'a, 'a>,
    name: &'a str,
    first: usize,
    number: impl Fn(Node) -> Option<usize>,
) -> BTreeMap<usize, Node<'a, 'a>> {
    let mut next = first;
    let place = |node| {
        let own = number(node).unwrap_or(next);
        next = own + 1;
        (own, node)
    };
    children(parent, name).map(place).collect()
}

/// What stands before an element's name, such as `x:`.
fn prefix<'a>(node: Node<'_, 'a>) -> &'a str {
    let tag = &node.document().input_text()[node.range().start + 1..];
    let name = tag.split(['>', '/', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
    name.strip_suffix(node.tag_name().name()).unwrap_or_default()
}

struct CellWriter<'a> {
    sheet: Node<'a, 'a>,
    prefix: &'a str,
}

impl CellWriter<'_> {
    fn row(&self, line: usize, cells: &Changes) -> String {
        let cell = |(&column, value)| self.cell(Address { line, column }, self.column_style(column), value);
        format!(r#"<{0}row r="{line}">{1}</{0}row>"#, self.prefix, cells.iter().map(cell).collect::<String>())
    }

    fn change_row(&self, patch: &mut Patch, row: Node<'_, '_>, line: usize, changes: &Changes) {
        let cells = row_cells(row);
        let is_styled = matches!(row.attribute("customFormat"), Some("1" | "true"));
        let row_style = whole(row, "s").filter(|_| is_styled);
        let mut last_cells = String::new();
        for (&column, value) in changes {
            let cell = |style| self.cell(Address { line, column }, style, value);
            let new_cell = || cell(row_style.or(self.column_style(column)));
            match cells.range(column..).next() {
                Some((&found, old)) if found == column => patch.replace(old.range(), cell(whole(*old, "s"))),
                Some((_, &after)) => patch.insert_before(after, new_cell()),
                None => last_cells += &new_cell(),
            }
        }
        patch.append(row, last_cells);
        // `spans` is an optional hint at the columns in use, and may be wrong now. What is written must be seen.
        for attribute in ["spans", "hidden"].into_iter().filter_map(|name| row.attribute_node(name)) {
            patch.replace(attribute.range(), String::new());
        }
    }

    fn cell(&self, address: Address, style: Option<usize>, value: &Value) -> String {
        let x = self.prefix;
        let style = style.map(|style| format!(r#" s="{style}""#)).unwrap_or_default();
        let start = format!(r#"<{x}c r="{address}"{style}"#);
        match value {
            Value::Empty => format!("{start}/>"),
            Value::Number(number) => format!("{start}><{x}v>{number}</{x}v></{x}c>"),
            // An inline string is never run as a formula, and needs no change to the shared strings.
            Value::Text(text) => {
                format!(r#"{start} t="inlineStr"><{x}is><{x}t>{}</{x}t></{x}is></{x}c>"#, escaped(text))
            }
        }
    }

    fn column_style(&self, column: usize) -> Option<usize> {
        let covers = |group: &Node| {
            let first = whole(*group, "min").unwrap_or(MAX_COLUMNS);
            (first..=whole(*group, "max").unwrap_or(0)).contains(&(column + 1))
        };
        let mut groups = children(self.sheet, "cols").flat_map(|list| list.children());
        whole(groups.find(covers)?, "style")
    }
}

/// An attribute that is a whole number.
fn whole(node: Node, name: &str) -> Option<usize> {
    node.attribute(name)?.parse().ok()
}

/// Replacements in a text, which do not overlap.
#[derive(Default)]
struct Patch(Vec<(Range<usize>, String)>);

impl Patch {
    fn replace(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, text));
    }

    fn insert_before(&mut self, node: Node, text: String) {
        self.replace(node.range().start..node.range().start, text);
    }

    /// Adds to the end of an element's content.
    fn append(&mut self, parent: Node, text: String) {
        let Range { start, end } = parent.range();
        let source = &parent.document().input_text()[start..end];
        if source.ends_with("/>") {
            let name = parent.tag_name().name();
            self.replace(end - "/>".len()..end, format!(">{text}</{}{name}>", prefix(parent)));
        } else {
            let closing_tag = start + source.rfind('<').unwrap_or(0);
            self.replace(closing_tag..closing_tag, text);
        }
    }

    /// Makes the element's `ref` reach down to `last_line`.
    fn extend_area(&mut self, node: Node, last_line: usize) {
        let Some(attribute) = node.attribute_node("ref") else { return };
        let Some(mut area) = Area::parse(attribute.value()) else { return };
        area.last.line = area.last.line.max(last_line);
        self.replace(attribute.range(), format!(r#"ref="{area}""#));
    }

    fn applied(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut patched = String::with_capacity(text.len());
        let mut copied = 0;
        for (range, new) in &self.0 {
            patched += &text[copied..range.start];
            patched += new;
            copied = range.end;
        }
        patched + &text[copied..]
    }
}
