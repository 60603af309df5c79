//! Rust source, reduced to what can change a program's behaviour.

use proc_macro2::{Spacing, TokenStream, TokenTree};

/// The tokens of a file, without its comments, documentation and test modules.
pub(crate) fn significant(source: &str) -> String {
    // The compiler reads both kinds of line ending alike, even inside a string.
    let source = source.replace("\r\n", "\n");
    // A syntax error is left for the compiler to explain.
    source.parse().map_or(source, text)
}

fn text(stream: TokenStream) -> String {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let mut rest = &tokens[..];
    let mut kept = String::new();
    while let Some(token) = rest.first() {
        if let Some(after) = skip_documentation(rest).or_else(|| skip_test_module(rest)) {
            rest = after;
            continue;
        }
        kept += &match token {
            TokenTree::Group(group) => format!("{:?}({}) ", group.delimiter(), text(group.stream())),
            TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => mark.to_string(),
            _ => format!("{token} "),
        };
        rest = &rest[1..];
    }
    kept
}

/// The lexer drops plain comments, and turns the others into `#[doc = …]` or `#![doc = …]`.
fn skip_documentation(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (attribute, rest) = attribute(tokens)?;
    attribute.starts_with("doc ").then_some(rest)
}

/// Skips `#[cfg(test)] mod name`, and its body or semicolon.
fn skip_test_module(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (attribute, rest) = attribute(tokens)?;
    let [TokenTree::Ident(keyword), _name, _body, rest @ ..] = rest else { return None };
    (attribute == "cfg Parenthesis(test ) " && keyword == "mod").then_some(rest)
}

/// The inside of the attribute with which `tokens` begin, and the tokens after it.
fn attribute(tokens: &[TokenTree]) -> Option<(String, &[TokenTree])> {
    let rest = skip_mark('#', tokens)?;
    match skip_mark('!', rest).unwrap_or(rest) {
        [TokenTree::Group(group), rest @ ..] => Some((text(group.stream()), rest)),
        _ => None,
    }
}

fn skip_mark(wanted: char, tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(mark), rest @ ..] if mark.as_char() == wanted => Some(rest),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::significant;

    const CODE: &str = "fn f() { g(\"a\n// b\", 1.0 * (x + y), p && q) }";

    #[test]
    fn comments_layout_and_tests_change_nothing() {
        for same in [
            format!("//! A module.\n/// A function.\n{CODE} // A remark."),
            format!("#[cfg(test)]\nmod tests {{ fn t() {{}} }}\n{CODE}\n#[cfg(test)]\nmod more;"),
            CODE.replace(", ", ",\n    /* why */ "),
            CODE.replace('\n', "\r\n"),
        ] {
            assert_eq!(significant(&same), significant(CODE), "{same}");
        }
    }

    #[test]
    fn any_other_change_shows() {
        for other in [
            CODE.replace("1.0", "1.1"),
            CODE.replace("// b", "// c"),
            CODE.replace("(x + y)", "x + y"),
            CODE.replace("&&", "& &"),
            format!("#[cfg(not(test))]\nmod real;\n{CODE}"),
        ] {
            assert_ne!(significant(&other), significant(CODE), "{other}");
        }
    }
}
