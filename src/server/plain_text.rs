//! Turns our own Markdown into plain text, for clients that show nothing else.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

pub(super) fn from_markdown(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            // We write no HTML, so what looks like it is a type such as `<s32>`.
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                text += &part;
            }
            Event::Start(Tag::Item) => text += "- ",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => text += "\n\n",
            Event::End(TagEnd::CodeBlock | TagEnd::Item | TagEnd::List(_))
            | Event::SoftBreak
            | Event::HardBreak => text += "\n",
            _ => {}
        }
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_code_stays() {
        let markdown = "```mir\n%0:_(s32) = *\n```\n\n- **Bank** ``a`*b``\n- x\\_y <s32>\n\nEnd";
        let plain = "%0:_(s32) = *\n\n- Bank a`*b\n- x_y <s32>\n\nEnd";
        assert_eq!(super::from_markdown(markdown), plain);
    }
}
