//! The crate's public behaviour, read back with an XML parser.

mod awkward;
mod geometry;
mod pages;

use roxmltree::{Document, Node};

fn attribute(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

/// Each text element, with any superscript after a caret.
fn texts<'a>(document: &'a Document) -> impl Iterator<Item = (String, Node<'a, 'a>)> {
    document.descendants().filter(|node| node.has_tag_name("text")).map(|node| {
        let parts = node.descendants().filter(Node::is_text).filter_map(|part| part.text());
        (parts.collect::<Vec<_>>().join("^"), node)
    })
}

fn labels(svg: &str) -> Vec<String> {
    texts(&Document::parse(svg).unwrap()).map(|(text, _)| text).collect()
}
