//! The archive: its parts, and the relationships that lead from one to another.

use super::damaged;
use crate::{Error, MAX_BYTES, Result};
use roxmltree::{Document, Node};
use std::collections::HashMap;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub(super) struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// A link from one part to another.
pub(super) struct Relationship {
    pub id: String,
    /// The last word of its type, such as `table`.
    pub kind: String,
    pub target: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
            return Err(Error::file(format!(
                "unpacked, it is larger than the limit of {} MiB",
                MAX_BYTES >> 20
            )));
        }
        Ok(Self(archive))
    }

    pub fn text(&mut self, part: &str) -> Result<String> {
        let file = self.0.by_name(part).map_err(|_| damaged(format_args!("it lacks {part}")))?;
        let mut text = String::new();
        file.take(MAX_BYTES).read_to_string(&mut text).map_err(damaged)?;
        Ok(text)
    }

    /// The links from a part, or from the archive itself if `part` is empty.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolved(folder, &format!("_rels/{name}.rels"));
        if self.0.index_for_name(&list).is_none() {
            return Ok(Vec::new());
        }
        let text = self.text(&list)?;
        let relationship = |node: Node| {
            Some(Relationship {
                id: node.attribute("Id")?.into(),
                kind: node.attribute("Type")?.rsplit('/').next()?.into(),
                target: resolved(folder, node.attribute("Target")?),
            })
        };
        Ok(parse(&text)?.root_element().children().filter_map(relationship).collect())
    }

    /// The part that lists the sheets.
    pub fn main_part(&mut self) -> Result<String> {
        let main = self.relationships("")?.into_iter().find(|link| link.kind == "officeDocument");
        Ok(main.ok_or_else(|| damaged("it lists no sheets"))?.target)
    }

    /// XlsxWriter, which pandas uses, stores 0 for every formula and leaves the sums to the next spreadsheet.
    /// It is known by this request to recalculate, which a spreadsheet drops when it saves.
    pub fn has_false_zeros(&mut self) -> Result<bool> {
        let main = self.main_part()?;
        Ok(self.text(&main)?.contains(r#"<calcPr calcId="124519" fullCalcOnLoad="1"/>"#))
    }

    /// The archive with new text for some parts. The others are copied without being unpacked.
    pub fn with_parts(mut self, parts: &HashMap<String, String>) -> Result<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            let file = self.0.by_index_raw(index).map_err(damaged)?;
            let name = file.name().map_err(damaged)?.into_owned();
            match parts.get(&name) {
                Some(text) => write_part(&mut writer, &name, text)?,
                None => writer.raw_copy_file(file).map_err(damaged)?,
            }
        }
        Ok(writer.finish().map_err(damaged)?.into_inner())
    }
}

pub(super) fn write_part(writer: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, text: &str) -> Result<()> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
    writer.start_file(name, options).map_err(damaged)?;
    writer.write_all(text.as_bytes()).map_err(damaged)
}

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(damaged)
}

/// The child elements with this name, in any namespace.
pub(super) fn children<'a, 'i>(parent: Node<'a, 'i>, name: &'a str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |node| node.tag_name().name() == name)
}

/// The part that a `target` in `folder` names.
fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => path.truncate(path.len().saturating_sub(1)),
            _ => path.push(step),
        }
    }
    path.join("/")
}
