//! Turns our own Markdown into plain text, for clients that show nothing else.

pub(super) fn from_markdown(markdown: &str) -> String {
    let mut text = String::new();
    let mut fence = None;
    for line in markdown.lines() {
        let ticks = backticks(line);
        match fence {
            Some(opening) if ticks >= opening && ticks == line.len() => fence = None,
            Some(_) => text.extend([line, "\n"]),
            None if ticks >= 3 && !line[ticks..].contains('`') => fence = Some(ticks),
            None if is_rule(line) => {}
            None => {
                let heading = line.trim_start_matches('#').strip_prefix(' ');
                push_inline(&mut text, heading.filter(|_| line.starts_with('#')).unwrap_or(line));
                text.push('\n');
            }
        }
    }
    text.trim().to_owned()
}

fn backticks(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

/// A horizontal rule, or the line under a table's heading.
fn is_rule(line: &str) -> bool {
    line.contains("---") && line.chars().all(|c| "-|: ".contains(c))
}

fn push_inline(acc: &mut String, mut rest: &str) {
    while let Some(at) = rest.find(['`', '\\', '*']) {
        acc.push_str(&rest[..at]);
        rest = &rest[at..];
        let (ticks, after) = rest.split_at(backticks(rest));
        if !ticks.is_empty() {
            let (code, after) = after.split_once(ticks).unwrap_or((ticks, after));
            acc.push_str(code.trim());
            rest = after;
        } else if let [b'\\', escaped, ..] = rest.as_bytes()
            && escaped.is_ascii_punctuation()
        {
            acc.push(char::from(*escaped));
            rest = &rest[2..];
        } else {
            rest = &rest[1..];
        }
    }
    acc.push_str(rest);
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_code_stays() {
        let markdown = "```mir\n%0:_(s32) = *\n```\n---\n### **Bank** ``a`*b`` x\\_y";
        assert_eq!(super::from_markdown(markdown), "%0:_(s32) = *\nBank a`*b x_y");
    }
}
