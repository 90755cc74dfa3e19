//! lit's boolean expressions over features, as in `REQUIRES: asserts && !system-windows`.

use crate::base::Span;
use crate::syntax::{SyntaxError, quoted};

/// Far beyond any real condition, and well within the stack.
const DEEPEST_NESTING: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub text: String,
    pub span: Span,
}

impl Condition {
    pub(super) fn parse(text: &str, span: Span) -> Result<Condition, SyntaxError> {
        let text = text.trim();
        if text != "*" && evaluate(text, &mut |_| None).is_err() {
            let message = format!(
                "{} is not a condition; expected features joined by `&&`, `||` and `!`",
                quoted(text)
            );
            return Err(SyntaxError { span, message });
        }
        Ok(Condition { text: text.into(), span })
    }

    /// `has_feature` gets each feature as it is written, `{{regex}}` included, and gives nothing for
    /// one that it cannot tell. The result is nothing if it depends on such a feature.
    pub fn evaluate(&self, mut has_feature: impl FnMut(&str) -> Option<bool>) -> Option<bool> {
        if self.text == "*" {
            return Some(true);
        }
        evaluate(&self.text, &mut has_feature).ok()?
    }
}

struct Malformed;

type Value = Result<Option<bool>, Malformed>;

fn evaluate(text: &str, has_feature: &mut dyn FnMut(&str) -> Option<bool>) -> Value {
    let mut parser = Parser { rest: text, has_feature };
    let value = parser.any(0)?;
    if parser.rest.trim().is_empty() { Ok(value) } else { Err(Malformed) }
}

struct Parser<'a> {
    rest: &'a str,
    has_feature: &'a mut dyn FnMut(&str) -> Option<bool>,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self, depth: usize) -> Value {
        let mut value = self.all(depth)?;
        while self.eat("||") {
            value = combine(value, self.all(depth)?, true);
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Value {
        let mut value = self.operand(depth)?;
        while self.eat("&&") {
            value = combine(value, self.operand(depth)?, false);
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Value {
        if depth > DEEPEST_NESTING {
            return Err(Malformed);
        }
        if self.eat("!") {
            return Ok(self.operand(depth + 1)?.map(|value| !value));
        }
        if self.eat("(") {
            let value = self.any(depth + 1)?;
            return if self.eat(")") { Ok(value) } else { Err(Malformed) };
        }
        match self.feature()? {
            "true" => Ok(Some(true)),
            "false" => Ok(Some(false)),
            feature => Ok((self.has_feature)(feature)),
        }
    }
}

impl<'a> Parser<'a> {
    fn feature(&mut self) -> Result<&'a str, Malformed> {
        let start = self.rest;
        loop {
            let is_in_name = |next: char| next.is_ascii_alphanumeric() || "-+=._".contains(next);
            self.rest = self.rest.trim_start_matches(is_in_name);
            let Some(regex) = self.rest.strip_prefix("{{") else { break };
            self.rest = regex.split_once("}}").ok_or(Malformed)?.1;
        }
        Some(&start[..start.len() - self.rest.len()])
            .filter(|name| !name.is_empty())
            .ok_or(Malformed)
    }
}

/// One operand with the `deciding` value settles the result, even if the other is unknown.
fn combine(left: Option<bool>, right: Option<bool>, deciding: bool) -> Option<bool> {
    if left == Some(deciding) || right == Some(deciding) { Some(deciding) } else { left.and(right) }
}
