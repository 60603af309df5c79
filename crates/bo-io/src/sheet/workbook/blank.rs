//! A new workbook with one sheet, which holds only a header.

use super::address::Address;
use super::package::write_part;
use super::patch::escaped;
use std::io::Cursor;
use zip::ZipWriter;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const TYPES: &str = "application/vnd.openxmlformats-";

/// Cell formats 1 and 2: bold for the header, and Text, which keeps a typed `1-2` from turning into a date.
const STYLES: &str = r#"<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#;

/// `is_text` tells which columns hold labels.
pub(crate) fn blank_workbook(sheet: &str, headings: &[&str], is_text: impl Fn(usize) -> bool) -> Vec<u8> {
    let main = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main""#);
    let links = format!(r#"xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#);
    let sheets = format!(r#"<sheets><sheet name="{}" sheetId="1" r:id="rId1"/></sheets>"#, escaped(sheet));
    let parts = [
        ("[Content_Types].xml", content_types()),
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            format!("<workbook {main} {links}><bookViews><workbookView/></bookViews>{sheets}</workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            relationships(&[("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")]),
        ),
        ("xl/styles.xml", format!("<styleSheet {main}>{STYLES}</styleSheet>")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet {main}>{}</worksheet>", content(headings, is_text))),
    ];
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}");
        write_part(&mut writer, name, &text).expect("memory can be written");
    }
    writer.finish().expect("memory can be written").into_inner()
}

fn content(headings: &[&str], is_text: impl Fn(usize) -> bool) -> String {
    const FROZEN_HEADER: &str = r#"<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"#;
    let mut columns = String::new();
    let mut cells = String::new();
    for (column, heading) in headings.iter().enumerate() {
        let width = (heading.chars().count() + 3).clamp(14, 60);
        let style = if is_text(column) { 2 } else { 0 };
        let number = column + 1;
        columns += &format!(
            r#"<col min="{number}" max="{number}" width="{width}" style="{style}" customWidth="1"/>"#
        );
        let address = Address { line: 1, column };
        cells += &format!(r#"<c r="{address}" s="1" t="inlineStr"><is><t>{}</t></is></c>"#, escaped(heading));
    }
    format!(r#"{FROZEN_HEADER}<cols>{columns}</cols><sheetData><row r="1">{cells}</row></sheetData>"#)
}

fn content_types() -> String {
    let part = |(name, kind)| {
        format!(
            r#"<Override PartName="/xl/{name}.xml" ContentType="{TYPES}officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let parts =
        [("workbook", "sheet.main"), ("worksheets/sheet1", "worksheet"), ("styles", "styles")].map(part);
    let lists = format!(r#"<Default Extension="rels" ContentType="{TYPES}package.relationships+xml"/>"#);
    format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{lists}{}</Types>"#, parts.concat())
}

/// Links `rId1`, `rId2` and so on, each of a kind and to a target.
fn relationships(links: &[(&str, &str)]) -> String {
    let link = |(number, (kind, target)): (usize, &(&str, &str))| {
        let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="rId{number}" Type="{kind}" Target="{target}"/>"#)
    };
    let links: String = (1..).zip(links).map(link).collect();
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#)
}
