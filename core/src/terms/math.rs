//! Renders the LaTeX in a definition as sanitized MathML.

use super::escape::escape_markup;
use crate::markup::html;
use crate::markup::html::Token;

const MAX_FORMULA_BYTES: usize = 1000;

/// Substrings of the commands that define macros, whose expansion may not terminate.
const MACRO_COMMANDS: [&str; 4] = ["\\def", "\\let", "command", "futurelet"];

/// HTML elements whose names start with `m`, as those of MathML elements do.
const NON_MATHML_ELEMENTS: [&str; 7] = ["map", "mark", "marquee", "main", "menu", "meta", "meter"];

/// Renders `latex`. Returns `None` if it is invalid, is too long, defines a macro, or renders to
/// anything but MathML.
pub fn render_mathml(latex: &str) -> Option<String> {
    if latex.len() > MAX_FORMULA_BYTES
        || MACRO_COMMANDS.iter().any(|command| latex.contains(command))
    {
        return None;
    }
    let storage = pulldown_latex::Storage::new();
    let events: Vec<_> = pulldown_latex::Parser::new(latex, &storage).collect();
    if events.iter().any(Result::is_err) {
        return None;
    }
    let mut rendered = String::new();
    pulldown_latex::push_mathml(
        &mut rendered,
        events.into_iter(),
        pulldown_latex::RenderConfig::default(),
    )
    .ok()?;

    sanitize_mathml(&rendered)
}

fn is_mathml_element(name: &str) -> bool {
    name.starts_with('m') && !NON_MATHML_ELEMENTS.contains(&name)
}

fn is_safe_attribute(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_lowercase())
        && !name.starts_with("on")
        && name != "href"
        && name != "style"
}

/// Serializes `rendered` again, because the renderer is not trusted to escape the author's text.
/// Returns `None` if it has a comment or an element that is not MathML.
fn sanitize_mathml(rendered: &str) -> Option<String> {
    let mut sanitized = String::new();
    let mut is_mathml = true;
    html::visit_tokens(rendered, |token, span| match token {
        Token::StartTag { name, attributes, is_self_closing } => {
            is_mathml &= is_mathml_element(&name);
            sanitized += &format!("<{name}");
            for attribute in
                attributes.iter().filter(|attribute| is_safe_attribute(&attribute.name))
            {
                sanitized +=
                    &format!(" {}=\"{}\"", attribute.name, escape_markup(&attribute.value));
            }
            sanitized += if is_self_closing { "/>" } else { ">" };
        }
        Token::EndTag(name) => {
            is_mathml &= is_mathml_element(&name);
            sanitized += &format!("</{name}>");
        }
        Token::Text => {
            sanitized += &escape_markup(&html_escape::decode_html_entities(&rendered[span]));
        }
        Token::Comment(_) => is_mathml = false,
    });
    is_mathml.then_some(sanitized)
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test]
    fn renders_a_power() {
        assert!(render_mathml("x^2").unwrap().contains("<msup><mi>x</mi><mn>2</mn></msup>"));
    }

    #[test_case(r"\text{<script>alert(1)</script>}", "<script" ; "element in text")]
    #[test_case(r"\operatorname{<img src=x>}", "<img" ; "element in operator name")]
    fn emits_no_html_from_the_formula(latex: &str, forbidden: &str) {
        assert!(render_mathml(latex).is_none_or(|mathml| !mathml.contains(forbidden)));
    }

    #[test_case(r"\frac{1" ; "unclosed group")]
    #[test_case(r"\def\a{\a\a}\a" ; "recursive macro")]
    fn rejects_formula(latex: &str) {
        assert_eq!(render_mathml(latex), None);
    }
}
