//! Which lines of a body are formatted, and how far each is indented.

use crate::base::{Span, TextEdit};
use crate::syntax::body::respace;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::{Line, body_lines, lines};

const STEP: usize = 2;
const LABEL_DEPTH: usize = 0;
const INSTR_DEPTH: usize = 1;
const BUNDLE_DEPTH: usize = 2;

/// The block scalar of a `body:`. Spans index `text`.
pub(super) struct Body<'t> {
    pub text: &'t str,
    pub span: Span,
    /// The indentation that YAML takes off each line.
    pub indent: usize,
    pub key_column: usize,
    /// Its header gives `indent`, as in `|4`. Otherwise its first line does.
    pub declares_indent: bool,
    /// The offsets of syntax errors, in ascending order.
    pub unparsed: Vec<u32>,
}

struct Row<'t> {
    line: Line<'t>,
    /// The blanks that it starts with.
    margin: Span,
    role: Role,
}

enum Role {
    Blank,
    Comment {
        depth: usize,
    },
    Code {
        depth: usize,
        spacing: Vec<TextEdit>,
    },
    /// It is malformed, a YAML comment, or part of a `/* comment */` over several lines.
    Untouched,
}

impl<'t> Body<'t> {
    pub fn edits(&self, range: Span) -> Vec<TextEdit> {
        let mut rows = self.rows();
        // A later line then sets the body's indentation, which would grow with each formatting.
        let first = rows.iter().find(|row| !matches!(row.role, Role::Blank));
        if first
            .is_some_and(|row| matches!(row.role, Role::Untouched) && row.line.indent < self.indent)
        {
            return Vec::new();
        }
        place_comments(&mut rows);
        // A selection that ends where a line starts does not include that line.
        let is_selected = |row: &Row<'_>| {
            let Span { start, end } = row.margin.to(row.line.content_span());
            range.start <= end && (start < range.end || start == range.start)
        };
        let usual = self.key_column + STEP;
        let may_move = rows.iter().all(is_selected) && self.can_be_indented_by(usual, &rows);
        let base = if may_move { usual } else { self.indent };
        let mut edits = Vec::new();
        for row in rows.into_iter().filter(is_selected) {
            let (width, spacing) = match row.role {
                Role::Untouched => continue,
                // llc indents its empty lines, and editors strip them. Both stay.
                Role::Blank if row.line.indent == base && row.line.content.is_empty() => continue,
                Role::Blank => (0, Vec::new()),
                Role::Comment { depth } => (base + STEP * depth, Vec::new()),
                Role::Code { depth, spacing } => (base + STEP * depth, spacing),
            };
            if row.line.indent != width || row.margin.len() as usize != width {
                edits.push(TextEdit::replace(row.margin, " ".repeat(width)));
            }
            edits.extend(spacing);
        }
        edits
    }

    fn rows(&self) -> Vec<Row<'t>> {
        let mut joined = body_lines(self.text, self.span, self.indent).peekable();
        let (mut depth, mut joined_until) = (LABEL_DEPTH, 0);
        let rows = lines(self.text, self.span).map(|line| {
            let content = line.content.trim_start_matches([' ', '\t']);
            let margin = Span::new(line.start, Span::of(content, self.text).start as usize);
            let code = joined.next_if(|code| code.start == line.content_span().start);
            let role = match code {
                _ if line.start < joined_until => Role::Untouched,
                _ if content.is_empty() => Role::Blank,
                _ if content.starts_with(';') => Role::Comment { depth },
                Some(code) if !content.starts_with('#') => {
                    joined_until = code.end as usize;
                    self.role_of_code(code, code == line.content_span(), &mut depth)
                }
                _ => Role::Untouched,
            };
            Row { line, margin, role }
        });
        rows.collect()
    }

    /// `depth` is that of an instruction here, and becomes that of one on the next line.
    fn role_of_code(&self, code: Span, is_one_line: bool, depth: &mut usize) -> Role {
        let kinds = tokens(self.text, code).map(|token| token.kind);
        let own = match kinds.clone().next() {
            None if is_one_line => return Role::Comment { depth: *depth },
            Some(Kind::BlockLabel) => LABEL_DEPTH,
            Some(Kind::Punctuation(b'}')) => INSTR_DEPTH.min(*depth),
            _ => *depth,
        };
        for kind in kinds {
            match kind {
                Kind::BlockLabel | Kind::Punctuation(b'}') => *depth = INSTR_DEPTH,
                Kind::Punctuation(b'{') => *depth = BUNDLE_DEPTH,
                _ => {}
            }
        }
        let next_error = self.unparsed.get(self.unparsed.partition_point(|&at| at < code.start));
        let is_parsed = is_one_line && next_error.is_none_or(|&at| at > code.end);
        match is_parsed.then(|| respace(self.text, code)).flatten() {
            Some(spacing) => Role::Code { depth: own, spacing },
            None => Role::Untouched,
        }
    }

    /// Whether YAML would end the body where it does now, were its first line indented by `indent`.
    fn can_be_indented_by(&self, indent: usize, rows: &[Row<'_>]) -> bool {
        let is_untouched = |row: &&Row<'_>| matches!(row.role, Role::Untouched);
        let first = rows.iter().find(|row| !matches!(row.role, Role::Blank));
        let after = lines(self.text, Span { start: self.span.end, end: self.text.len() as u32 });
        let comments = after.take_while(|line| line.is_yaml_trivia());
        let mut staying = rows.iter().filter(is_untouched).map(|row| row.line).chain(comments);
        !self.declares_indent
            && !first.iter().any(is_untouched)
            && staying.all(|line| {
                line.content.is_empty() || (line.indent >= self.indent) == (line.indent >= indent)
            })
    }
}

/// A comment is as deep as the code above it would continue, unless it introduces a block: it is
/// followed by a label and is indented no further than that.
fn place_comments(rows: &mut [Row<'_>]) {
    let mut label_margin = None;
    for row in rows.iter_mut().rev() {
        match row.role {
            Role::Code { depth: LABEL_DEPTH, .. } => label_margin = Some(width(row)),
            Role::Code { .. } | Role::Untouched => label_margin = None,
            Role::Comment { .. } if label_margin.is_some_and(|most| width(row) <= most) => {
                row.role = Role::Comment { depth: LABEL_DEPTH };
            }
            Role::Comment { .. } | Role::Blank => {}
        }
    }
}

/// How far a line seems to be indented. A tab counts for more than any usual step.
fn width(row: &Row<'_>) -> usize {
    const TAB: usize = 8;
    row.line.indent + TAB * (row.margin.len() as usize - row.line.indent)
}
