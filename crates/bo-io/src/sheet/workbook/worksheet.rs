//! What must be known of a sheet to add rows to it, and the parts that change with them.

use super::address::{Area, MAX_LINES};
use super::damaged;
use super::package::{Package, children, parse};
use super::patch;
use crate::sheet::{Changes, Header};
use crate::{Error, MAX_ROWS, Result};
use roxmltree::Node;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

#[derive(Debug)]
pub(crate) struct Worksheet {
    pub name: String,
    main_part: String,
    part: String,
    table: Option<Table>,
    /// The workbook's other sheets.
    pub others: Vec<String>,
    /// Ranges whose cells may look empty, but cannot be written into.
    merges: Vec<Area>,
    array_formulas: Vec<Area>,
}

/// An Excel table that starts at the header.
#[derive(Debug)]
struct Table {
    part: String,
    area: Area,
    has_totals: bool,
    /// The last line that it may grow to. Tables must not overlap.
    room: usize,
}

impl Worksheet {
    /// It tries a change too, so that later ones cannot fail.
    pub fn open(bytes: &[u8], name: &str, mut others: Vec<String>, header: &Header) -> Result<Self> {
        others.retain(|other| other != name);
        let mut package = Package::open(bytes)?;
        let main_part = package.main_part()?;
        let part = sheet_part(&mut package, &main_part, name)?;
        let text = package.text(&part)?;
        let document = parse(&text)?;
        patch::check(&document)?;

        let merges = children(document.root_element(), "mergeCells").flat_map(|list| list.children());
        let merges = merges.filter_map(area).collect();
        let is_array = |node: &Node| {
            node.tag_name().name() == "f" && matches!(node.attribute("t"), Some("array" | "dataTable"))
        };
        let array_formulas = document.descendants().filter(is_array).filter_map(area).collect();
        let table = Table::find(&mut package, &part, header)?;
        package.with_parts(&HashMap::new())?;
        Ok(Self { name: name.into(), main_part, part, table, others, merges, array_formulas })
    }

    /// The last line that has no room for a new row's `settings`, such as the foot of a merged note.
    pub fn last_blocked_line(&self, settings: &[usize], results: &[usize]) -> usize {
        let over_settings = self.blocks().filter(|area| area.has_any_column(settings));
        let over_results = self.merges.iter().filter(|area| area.has_any_column(results));
        over_settings.chain(over_results).map(|area| area.last.line).max().unwrap_or(0)
    }

    /// The lines on which one of these `columns` is merged, or is filled by an array formula.
    pub fn blocked_lines<'a>(
        &'a self,
        columns: &'a [usize],
    ) -> impl Iterator<Item = RangeInclusive<usize>> + 'a {
        self.blocks().filter(|area| area.has_any_column(columns)).map(|area| area.first.line..=area.last.line)
    }

    fn blocks(&self) -> impl Iterator<Item = &Area> {
        self.merges.iter().chain(&self.array_formulas)
    }

    /// The line of an Excel table's row of totals, which is no data.
    pub fn totals_line(&self) -> Option<usize> {
        self.table.as_ref().filter(|table| table.has_totals).map(|table| table.area.last.line)
    }

    pub fn check_room(&self, next_line: usize) -> Result<()> {
        let error = match self.totals_line() {
            Some(line) => Error::line(line, "new rows cannot go above a table's Total Row: switch it off"),
            None if next_line + MAX_ROWS > MAX_LINES => {
                Error::line(next_line - 1, "this row is so far down that it leaves no room for new ones")
            }
            None => return Ok(()),
        };
        Err(error.in_sheet(&self.name))
    }

    /// The workbook that it was opened from, with `changes` by line.
    pub fn changed(&self, bytes: &[u8], changes: &BTreeMap<usize, Changes>) -> Result<Vec<u8>> {
        let mut package = Package::open(bytes)?;
        let mut parts = HashMap::new();
        parts.insert(self.part.clone(), patch::cells(&package.text(&self.part)?, changes)?);
        parts.insert(self.main_part.clone(), patch::recalculation(&package.text(&self.main_part)?)?);
        let last_line = changes.last_key_value().map_or(0, |(&line, _)| line);
        if let Some(table) = self.table.as_ref().filter(|table| table.area.last.line < last_line) {
            parts.insert(
                table.part.clone(),
                patch::table(&package.text(&table.part)?, last_line.min(table.room))?,
            );
        }
        package.with_parts(&parts)
    }
}

impl Table {
    fn find(package: &mut Package, sheet: &str, header: &Header) -> Result<Option<Self>> {
        let mut tables = Vec::new();
        for link in package.relationships(sheet)?.into_iter().filter(|link| link.kind == "table") {
            let text = package.text(&link.target)?;
            let document = parse(&text)?;
            let table = document.root_element();
            let has_totals = table.attribute("totalsRowCount").is_some_and(|count| count != "0");
            tables.extend(area(table).map(|area| Self {
                part: link.target,
                area,
                has_totals,
                room: MAX_LINES,
            }));
        }
        let is_ours =
            |table: &Self| table.area.first.line == header.line && table.area.has_any_column(&header.columns);
        let Some(place) = tables.iter().position(is_ours) else { return Ok(None) };
        let ours = tables.swap_remove(place);
        let columns: Vec<usize> = (ours.area.first.column..=ours.area.last.column).collect();
        let below = tables
            .iter()
            .filter(|other| other.area.first.line > header.line && other.area.has_any_column(&columns));
        Ok(Some(Self {
            room: below.map(|other| other.area.first.line - 1).min().unwrap_or(MAX_LINES),
            ..ours
        }))
    }
}

fn area(node: Node) -> Option<Area> {
    Area::parse(node.attribute("ref")?)
}

fn sheet_part(package: &mut Package, main_part: &str, name: &str) -> Result<String> {
    let text = package.text(main_part)?;
    let document = parse(&text)?;
    let mut sheets = children(document.root_element(), "sheets").flat_map(|list| list.children());
    let sheet = sheets.find(|sheet| sheet.attribute("name") == Some(name));
    let id = sheet.and_then(|sheet| sheet.attributes().find(|attribute| attribute.name() == "id"));
    let links = package.relationships(main_part)?;
    let link = links.into_iter().find(|link| id.is_some_and(|id| id.value() == link.id));
    Ok(link.ok_or_else(|| damaged("a sheet's part is missing"))?.target)
}
