use crate::text::escape;
use crate::{Figure, Table};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// An HTML page that needs no other file, script or network. Figures and tables are numbered in order.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Page {
    title: String,
    body: String,
    tables: usize,
    /// Each figure's file stem and SVG.
    figures: Vec<(String, String)>,
}

impl Page {
    /// A page that holds only its title.
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: escape(title.as_ref()), body: String::new(), tables: 0, figures: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(self, text: impl AsRef<str>) -> Self {
        self.add(format!("<h2>{}</h2>", escape(text.as_ref())))
    }

    /// Adds a paragraph of plain text.
    pub fn paragraph(self, text: impl AsRef<str>) -> Self {
        self.add(format!("<p>{}</p>", escape(text.as_ref())))
    }

    /// Adds a highlighted conclusion. Its line breaks are kept.
    pub fn verdict(self, text: impl AsRef<str>) -> Self {
        self.add(format!(r#"<p class="verdict">{}</p>"#, escape_lines(text.as_ref(), "<br/>")))
    }

    /// Adds preformatted text, such as a command.
    pub fn code(self, text: impl AsRef<str>) -> Self {
        self.add(format!("<pre>{}</pre>", escape_lines(text.as_ref(), "\n")))
    }

    /// Adds a table under its caption.
    pub fn table(mut self, table: Table, caption: impl AsRef<str>) -> Self {
        self.tables += 1;
        let caption = numbered("Table", self.tables, caption.as_ref());
        self.add(format!("<figure>{caption}<div>{}</div></figure>", table.html()))
    }

    /// Adds a [`Figure`] or a [`Plot`](crate::Plot) above its caption.
    ///
    /// `name` becomes the figure's anchor and file stem, once it is made lower-case, safe and unique.
    pub fn figure(
        mut self,
        name: impl AsRef<str>,
        figure: impl Into<Figure>,
        caption: impl AsRef<str>,
    ) -> Self {
        let (stem, svg) = (self.new_stem(name.as_ref()), figure.into().svg());
        let caption = numbered("Figure", self.figures.len() + 1, caption.as_ref());
        let html = format!(r#"<figure id="{stem}">{svg}{caption}</figure>"#);
        self.figures.push((stem, svg));
        self.add(html)
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let Self { title, body, .. } = self;
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\
             <title>{title}</title>\n<style>\n{}</style></head>\n<body><h1>{title}</h1>\n{body}</body></html>\n",
            include_str!("page.css")
        )
    }

    /// Each figure's file stem and its standalone SVG.
    pub fn figures(&self) -> impl Iterator<Item = (&str, &str)> {
        self.figures.iter().map(|(stem, svg)| (stem.as_str(), svg.as_str()))
    }

    /// Writes `report.html` and `figures/STEM.svg` into `folder`, which it creates, and returns the page's path.
    pub fn save(&self, folder: impl AsRef<Path>) -> io::Result<PathBuf> {
        let write = |folder: &Path, name: &str, text: &str| {
            let path = folder.join(name);
            match fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)) {
                Ok(()) => Ok(path),
                Err(error) => {
                    Err(io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
                }
            }
        };
        for (stem, svg) in self.figures() {
            write(&folder.as_ref().join("figures"), &format!("{stem}.svg"), svg)?;
        }
        write(folder.as_ref(), "report.html", &self.html())
    }

    fn add(mut self, html: String) -> Self {
        self.body.extend([&html, "\n"]);
        self
    }

    fn new_stem(&self, name: &str) -> String {
        let name = name.to_lowercase();
        let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let mut base = words.collect::<Vec<_>>().join("-");
        // File names hold 255 bytes, and a character takes up to four.
        base = if base.is_empty() { "figure".into() } else { base.chars().take(60).collect() };
        let (mut stem, mut copy) = (base.clone(), 1);
        while self.figures().any(|(taken, _)| taken == stem) {
            copy += 1;
            stem = format!("{base}-{copy}");
        }
        stem
    }
}

fn escape_lines(text: &str, separator: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join(separator)
}

fn numbered(kind: &str, number: usize, caption: &str) -> String {
    format!("<figcaption><b>{kind} {number}.</b> {}</figcaption>", escape(caption))
}
