//! Where a file's functions, blocks, instructions and operands lie, in the order that llc counts
//! them. It goes by punctuation alone, since llc matters most where our own parser is wrong.

use crate::base::Span;
use crate::syntax::{documents, lines};

pub(crate) struct Function {
    pub name: String,
    pub span: Span,
    /// Its `name:` line.
    pub heading: Span,
    pub blocks: Vec<Block>,
}

pub(crate) struct Block {
    pub label: Span,
    pub instructions: Vec<Span>,
}

impl Function {
    /// The one instruction that can be what llc printed, even if a pass has moved or changed it.
    pub(super) fn instruction_like(&self, printed: &str, text: &str) -> Option<Span> {
        // A slot index and a tab may come first.
        let printed = printed.rsplit('\t').next()?;
        let opcode = opcode_and_operands(printed).0;
        let all = self.blocks.iter().flat_map(|block| &block.instructions).copied();
        let mut found: Vec<_> =
            all.filter(|&it| opcode_and_operands(&text[it]).0 == opcode).collect();
        if found.len() > 1 {
            found.retain(|&span| names(&text[span]).eq(names(printed)));
        }
        found.pop().filter(|_| found.is_empty())
    }
}

pub(crate) fn functions(text: &str, within: Span) -> Vec<Function> {
    let function = |&span: &Span| {
        let name = documents::function_name(&text[span])?;
        let heading = lines(text, span).find(|line| line.content.starts_with("name"))?;
        Some(Function { name, span, heading: heading.content_span(), blocks: blocks(text, span) })
    };
    documents::split(text, within).functions.iter().filter_map(function).collect()
}

fn blocks(text: &str, function: Span) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut lines = lines(text, function).skip_while(|line| !line.content.starts_with("body"));
    let Some(key) = lines.next() else { return blocks };
    for line in
        lines.filter(|line| !line.is_yaml_trivia()).take_while(|line| line.indent > key.indent)
    {
        let code = split_outside_brackets(line.content, b";")[0];
        for statement in split_outside_brackets(code, b"{}") {
            let span = Span::of(statement, text);
            let is_list = statement.starts_with("successors:") || statement.starts_with("liveins:");
            match blocks.last_mut() {
                _ if statement.starts_with("bb.") => {
                    blocks.push(Block { label: span, instructions: Vec::new() });
                }
                Some(block) if !is_list && !statement.is_empty() => block.instructions.push(span),
                _ => {}
            }
        }
    }
    blocks
}

/// An instruction's opcode, and its operands with the results first.
pub(super) fn opcode_and_operands(instruction: &str) -> (&str, Vec<&str>) {
    let (mut operands, rest) = match split_outside_brackets(instruction, b"=")[..] {
        [results, rest, ..] => (split_outside_brackets(results, b","), rest),
        _ => (Vec::new(), instruction),
    };
    // Flags are in lower case, and opcodes are not.
    let is_opcode = |word: &&str| word.contains(|letter: char| letter.is_ascii_uppercase());
    let opcode = rest.split_whitespace().find(is_opcode).unwrap_or(rest);
    let after = &rest[Span::of(opcode, rest).end as usize..];
    let before_memory_operands = after.split(" ::").next().unwrap_or(after);
    operands.extend(split_outside_brackets(before_memory_operands, b","));
    operands.retain(|operand| !operand.is_empty());
    (opcode, operands)
}

/// Each `%name` in `text`: virtual registers, and blocks such as `%bb.3`, with none of the rest.
pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('%').filter_map(|(at, _)| {
        let start = at + if text[at..].starts_with("%bb.") { "%bb.".len() } else { 1 };
        let is_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '-');
        let end = text[start..].find(|next| !is_name(next)).map_or(text.len(), |len| start + len);
        (end > start).then(|| &text[at..end])
    })
}

/// The trimmed pieces between separators that are not in quotes, parentheses or `/* */`.
fn split_outside_brackets<'t>(text: &'t str, separators: &[u8]) -> Vec<&'t str> {
    let mut pieces = Vec::new();
    let (mut start, mut depth, mut closer) = (0, 0_usize, None);
    for (at, byte) in text.bytes().enumerate() {
        match (closer, byte) {
            (Some(wanted), _) => closer = (byte != wanted).then_some(wanted),
            (None, b'"' | b'`') => closer = Some(byte),
            (None, b'/') if text[at..].starts_with("/*") => closer = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.saturating_sub(1),
            _ if depth == 0 && separators.contains(&byte) => {
                pieces.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_strings_and_comments_splits_nothing() {
        let text =
            "name: f\nbody: |\n  bb.0: ; a\n    liveins: $a\n    BUNDLE { A &\"{;\"\n    }\n";
        let [function] = &functions(text, Span::new(0, text.len()))[..] else { panic!() };
        let instructions: Vec<_> =
            function.blocks[0].instructions.iter().map(|&at| &text[at]).collect();
        assert_eq!(instructions, ["BUNDLE", "A &\"{;\""]);
        assert_eq!(
            opcode_and_operands("%0, %1 = nsw OP 1 /* a, b */, mask(0, 1) :: (load (s8))"),
            ("OP", vec!["%0", "%1", "1 /* a, b */", "mask(0, 1)"])
        );
    }
}
