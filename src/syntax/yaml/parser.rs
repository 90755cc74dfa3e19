//! Recursive descent over YAML's block and flow styles. After an error it skips to the next line
//! that the enclosing block can use.

use super::{NodeData, NodeKind, Yaml, block_scalar, without_properties};
use crate::base::Span;
use crate::syntax::documents::is_marker;
use crate::syntax::{Line, SyntaxError, lines, quoted};

/// MIR itself nests five deep.
const MAX_DEPTH: usize = 64;

/// Far more than are ever shown. Later ones are dropped, so that a flood cannot exhaust memory.
const MOST_ERRORS: usize = 2000;

const USUAL_NODES: usize = 8;

/// Parses one document, which may have its `---` and `...`.
pub(crate) fn parse(text: &str) -> Yaml {
    let yaml = Yaml { nodes: Vec::with_capacity(USUAL_NODES), errors: Vec::new() };
    let mut parser = Parser { text, at: 0, line_start: 0, depth: 0, yaml };
    if is_marker(text, "---") {
        parser.at = 3;
    }
    if parser.skip_to_block_value() && parser.peek() != b'{' {
        parser.block_map(Span::default(), true);
    } else {
        parser.inline_value(Span::default(), 0);
    }
    parser.yaml
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    line_start: usize,
    depth: usize,
    yaml: Yaml,
}

/// An error has been recorded, and the rest of the line is of no use.
struct Abandoned;

impl Parser<'_> {
    /// The value after `key:` or `-`, whose own column is `parent`.
    fn block_value(&mut self, key: Span, parent: usize) {
        let (start, line) = (self.at, self.line_start);
        let has_text = self.skip_to_block_value();
        let is_own_line = self.line_start != line;
        let may_be_block = (is_own_line || key.is_empty()) && self.depth < MAX_DEPTH;
        let is_sequence = self.at_dash()
            && (self.column() > parent || (self.column() == parent && !key.is_empty()));
        if has_text && may_be_block && is_sequence {
            self.block_sequence(key);
        } else if !has_text || (is_own_line && self.column() <= parent) {
            self.leaf(NodeKind::Empty, key, Span::new(start, start));
        } else if may_be_block && self.key_ahead().is_some() {
            self.block_map(key, false);
        } else {
            self.inline_value(key, parent);
        }
    }

    fn block_map(&mut self, key: Span, is_root: bool) {
        let node = self.open(NodeKind::Map, key);
        let column = self.column();
        while self.skip_trivia() && (is_root || self.column() >= column) {
            match self.key_ahead() {
                Some((key, value_start)) if self.column() == column => {
                    self.at = value_start;
                    self.block_value(key, column);
                }
                Some(_) => self
                    .skip_block("this key is not aligned with the ones before it", self.column()),
                None if self.peek() == b';' => self
                    .skip_block("outside a body, a comment starts with `#`, not `;`", usize::MAX),
                None => self.skip_block("expected `key: value`", self.column()),
            }
        }
        self.close(node);
    }

    fn block_sequence(&mut self, key: Span) {
        let node = self.open(NodeKind::Sequence, key);
        let column = self.column();
        while self.skip_trivia() && self.column() >= column {
            if self.column() > column {
                self.skip_block(
                    "this line is not aligned with the list's other entries",
                    self.column(),
                );
            } else if self.at_dash() {
                self.at += 1;
                self.block_value(Span::default(), column);
            } else {
                break;
            }
        }
        self.close(node);
    }

    /// A scalar or flow collection, and the end of its line.
    fn inline_value(&mut self, key: Span, parent: usize) {
        if matches!(self.peek(), b'|' | b'>') {
            return self.block_scalar(key, parent);
        }
        let first_line = self.line_start;
        if self.flow_value(key, parent, false).is_err() {
            // An unclosed bracket is noticed only on a later line, which may well be correct.
            let is_fresh_line = self.line_start != first_line
                && self.text[self.line_start..self.at].trim().is_empty();
            if !is_fresh_line || self.column() > parent {
                self.skip_lines(parent);
            }
            return;
        }
        let line = self.line_start;
        if self.skip_trivia() && self.line_start == line {
            self.skip_block("expected the end of the line", parent);
        }
    }

    fn block_scalar(&mut self, key: Span, parent: usize) {
        let header = Line::at(self.text, self.at);
        let rest = header.content[1..]
            .trim_start_matches(|c: char| c == '+' || c == '-' || c.is_ascii_digit());
        if !(Line { content: rest, ..header }).is_yaml_trivia() {
            self.error(
                Span::of(rest.trim(), self.text),
                "the text after `|` starts on the next line",
            );
        }
        let declared = block_scalar::declared_indent(header.content);
        let indent = declared.filter(|&indent| indent > parent);
        let (kind, span) = block_scalar::extent(self.text, header.next, parent, indent);
        if declared != indent && !span.is_empty() {
            let message = format!("llc needs an indentation of more than {parent} here");
            self.error(self.rest_of_line(), message);
        }
        self.leaf(kind, key, span);
        (self.at, self.line_start) = (span.end as usize, span.end as usize);
    }

    fn flow_value(&mut self, key: Span, parent: usize, in_flow: bool) -> Result<(), Abandoned> {
        if in_flow && self.after_properties() > self.at {
            self.at = self.after_properties();
            self.skip_trivia();
        }
        let first = Span::new(self.at, self.text.ceil_char_boundary(self.at + 1));
        let result = match self.peek() {
            _ if self.depth >= MAX_DEPTH => {
                Err(self.error(first, format!("YAML is nested more than {MAX_DEPTH} deep")))
            }
            b'[' => return self.flow_collection(NodeKind::Sequence, key, parent),
            b'{' => return self.flow_collection(NodeKind::Map, key, parent),
            b'\'' | b'"' => match self.quoted_end(self.at, Some(parent)) {
                Some(end) => Ok((NodeKind::Quoted, end)),
                None => Err(self.error(first, "this quote is not closed")),
            },
            b'%' | b'@' | b'`' | b'!' | b'&' | b'*' | b',' | b']' | b'}' => {
                let message = format!(
                    "a value that starts with {} must be in quotes",
                    quoted(&self.text[first])
                );
                Err(self.error(
                    Span::new(self.at, self.plain_end(self.at, in_flow).max(self.at + 1)),
                    message,
                ))
            }
            _ => Ok((NodeKind::Plain, self.multi_line_plain_end(parent, in_flow))),
        };
        let (kind, end) = *result.as_ref().unwrap_or(&(NodeKind::Broken, self.at));
        self.leaf(kind, key, Span::new(self.at, end));
        self.move_to(end);
        result.map(drop)
    }

    fn flow_collection(
        &mut self,
        kind: NodeKind,
        key: Span,
        parent: usize,
    ) -> Result<(), Abandoned> {
        let node = self.open(kind, key);
        let result = self.flow_entries(kind, key.is_empty(), parent);
        self.close(node);
        if result.is_ok() {
            self.yaml.nodes[node].span.end = self.at as u32;
        }
        result
    }

    fn flow_entries(
        &mut self,
        kind: NodeKind,
        is_item: bool,
        parent: usize,
    ) -> Result<(), Abandoned> {
        let opener = Span::new(self.at, self.at + 1);
        let closer = if kind == NodeKind::Map { b'}' } else { b']' };
        self.at += 1;
        let mut is_after_comma = true;
        loop {
            let has_text = self.skip_trivia();
            let next = self.peek();
            if has_text && (next == closer || next == b',') {
                self.at += 1;
                if next == closer {
                    return Ok(());
                }
                is_after_comma = true;
                continue;
            }
            let is_first_line = self.line_start <= opener.start as usize;
            let is_outdented = !is_first_line && self.column() <= parent;
            let is_outside = is_outdented && !is_after_comma;
            if !has_text || is_outside || self.at_dash() || matches!(next, b'}' | b']') {
                return Err(
                    self.error(opener, format!("this is not closed by a `{}`", char::from(closer)))
                );
            }
            if kind == NodeKind::Map {
                // llc minds a missing comma only on the first line of a list's item.
                if !is_after_comma && is_item && is_first_line {
                    let found = self.key_at(true).map_or(self.rest_of_line(), |(key, _)| key);
                    return Err(self.error(found, "expected `,` or `}`"));
                }
                self.flow_map_entry(parent)?;
            } else if is_after_comma && !is_outdented && self.key_at(true).is_some() {
                // `[ key: value ]` is short for `[ { key: value } ]`.
                let node = self.open(NodeKind::Map, Span::default());
                let result = self.flow_map_entry(parent);
                self.close(node);
                result?;
            } else if is_after_comma {
                self.flow_value(Span::default(), parent, true)?;
            } else {
                return Err(self.error(self.rest_of_line(), "expected `,` or `]`"));
            }
            is_after_comma = false;
        }
    }

    fn flow_map_entry(&mut self, parent: usize) -> Result<(), Abandoned> {
        let Some((key, value_start)) = self.key_at(true) else {
            let end = self.plain_end(self.at, true).max(self.text.ceil_char_boundary(self.at + 1));
            return Err(self.error(Span::new(self.at, end), "expected `key: value`"));
        };
        self.at = value_start;
        if !self.skip_trivia() || matches!(self.peek(), b',' | b'}' | b']') {
            self.leaf(NodeKind::Empty, key, Span::new(value_start, value_start));
            return Ok(());
        }
        if !self.at_dash() {
            return self.flow_value(key, parent, true);
        }
        // llc prints call sites with a block sequence inside the flow map.
        let node = self.open(NodeKind::Sequence, key);
        let mut result = Ok(());
        while result.is_ok() && self.skip_trivia() && self.at_dash() {
            self.at += 1;
            self.skip_trivia();
            result = self.flow_value(Span::default(), parent, true);
        }
        self.close(node);
        result
    }

    fn key_ahead(&self) -> Option<(Span, usize)> {
        self.key_at(false)
    }

    /// The key that starts here, and the offset after its colon.
    fn key_at(&self, in_flow: bool) -> Option<(Span, usize)> {
        let start = self.after_properties();
        let (key, end) = match self.text.as_bytes().get(start)? {
            b'\'' | b'"' => {
                self.quoted_end(start, None).map(|end| (Span::new(start + 1, end - 1), end))?
            }
            b'[' | b'{' | b'|' | b'>' | b';' | b'-' => return None,
            _ => Some(self.plain_end(start, in_flow)).map(|end| (Span::new(start, end), end))?,
        };
        let rest = self.text[end..].trim_start_matches([' ', '\t']);
        (rest.starts_with(':') && !key.is_empty()).then(|| (key, self.text.len() - rest.len() + 1))
    }

    /// The end of the plain scalar at `start`, within its line.
    fn plain_end(&self, start: usize, in_flow: bool) -> usize {
        let bytes = self.text.as_bytes();
        let is_bracket = |byte| in_flow && matches!(byte, b',' | b'[' | b']' | b'{' | b'}');
        let mut end = start;
        for at in start..bytes.len() {
            match bytes[at] {
                b'\n' | b'\r' => break,
                b' ' | b'\t' => continue,
                b'#' if at > end => break,
                b':' if bytes
                    .get(at + 1)
                    .is_none_or(|&next| next.is_ascii_whitespace() || is_bracket(next)) =>
                {
                    break;
                }
                byte if is_bracket(byte) => break,
                _ => end = at + 1,
            }
        }
        end
    }

    /// A plain scalar goes on over lines that are indented further and are not keys.
    fn multi_line_plain_end(&self, parent: usize, in_flow: bool) -> usize {
        let mut end = self.plain_end(self.at, in_flow);
        while matches!(self.text.as_bytes().get(end), Some(b'\n' | b'\r')) {
            let start = Line::at(self.text, end).next;
            if self.text.as_bytes().get(start) != Some(&b' ') {
                break;
            }
            let line = Line::at(self.text, start);
            let start = line.start + line.indent;
            let next_end = self.plain_end(start, in_flow);
            let is_key = self.text[next_end..].trim_start_matches(' ').starts_with(':');
            if line.indent <= parent
                || line.is_yaml_trivia()
                || line.content.starts_with('-')
                || is_key
                || next_end == start
            {
                break;
            }
            end = next_end;
        }
        end
    }

    /// The offset after the quoted scalar at `start`. A value, which has a `parent`, may go on
    /// over lines, but one that looks like the next key means that its quote was left open.
    fn quoted_end(&self, start: usize, parent: Option<usize>) -> Option<usize> {
        let goes_on = |next_line| {
            parent.is_some_and(|parent| {
                let line = Line::at(self.text, next_line);
                line.indent > parent || !block_scalar::is_structure(line)
            })
        };
        let bytes = self.text.as_bytes();
        let quote = bytes[start];
        let mut at = start + 1;
        loop {
            match *bytes.get(at)? {
                b'\\' if quote == b'"' => at += 1,
                b'\'' if quote == b'\'' && bytes.get(at + 1) == Some(&quote) => at += 1,
                byte if byte == quote => return Some(at + 1),
                b'\n' if !goes_on(at + 1) => return None,
                _ => {}
            }
            at += 1;
        }
    }

    fn after_properties(&self) -> usize {
        match self.peek() {
            b'!' | b'&' => self.text.len() - without_properties(&self.text[self.at..]).len(),
            _ => self.at,
        }
    }

    /// Like `skip_trivia`, and passes a tag or anchor too unless it belongs to a key.
    fn skip_to_block_value(&mut self) -> bool {
        let has_text = self.skip_trivia();
        if self.after_properties() == self.at || self.key_ahead().is_some() {
            return has_text;
        }
        self.at = self.after_properties();
        self.skip_trivia()
    }

    /// Passes blanks and comments, and tells whether the document has more.
    fn skip_trivia(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b' ' | b'\t' => self.at += 1,
                b'\n' | b'\r' => (self.at, self.line_start) = (self.at + 1, self.at + 1),
                b'#' => self.at = Line::at(self.text, self.at).content_span().end as usize,
                b'.' if self.column() == 0 && is_marker(&self.text[self.at..], "...") => {
                    return false;
                }
                _ => return true,
            }
        }
        false
    }

    fn skip_block(&mut self, message: &str, column: usize) {
        self.error(self.rest_of_line(), message);
        self.skip_lines(column);
    }

    /// Passes this line, and those after it that are indented beyond `column`.
    fn skip_lines(&mut self, column: usize) {
        let end = self.text.len();
        let next = lines(self.text, Span::new(self.at, end))
            .skip(1)
            .find(|line| line.indent <= column && !line.is_yaml_trivia())
            .map_or(end, |line| line.start);
        (self.at, self.line_start) = (next, next);
    }

    fn move_to(&mut self, end: usize) {
        if let Some(newline) =
            self.text.as_bytes()[self.at..end].iter().rposition(|&byte| byte == b'\n')
        {
            self.line_start = self.at + newline + 1;
        }
        self.at = end;
    }

    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    fn at_dash(&self) -> bool {
        is_marker(&self.text[self.at..], "-")
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn rest_of_line(&self) -> Span {
        Span::of(Line::at(self.text, self.at).content.trim_end(), self.text)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Abandoned {
        if self.yaml.errors.len() < MOST_ERRORS {
            self.yaml.errors.push(SyntaxError { span, message: message.into() });
        }
        Abandoned
    }

    fn leaf(&mut self, kind: NodeKind, key: Span, span: Span) {
        self.yaml.nodes.push(NodeData { kind, key, span, descendants: 0 });
    }

    fn open(&mut self, kind: NodeKind, key: Span) -> usize {
        self.depth += 1;
        self.leaf(kind, key, Span::new(self.at, self.at));
        self.yaml.nodes.len() - 1
    }

    fn close(&mut self, node: usize) {
        self.depth -= 1;
        let nodes = &mut self.yaml.nodes[node..];
        nodes[0].descendants = nodes.len() as u32 - 1;
        nodes[0].span.end = nodes.iter().map(|each| each.span.end).max().unwrap_or_default();
    }
}
