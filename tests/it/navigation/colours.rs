//! Semantic tokens.

use serde_json::{Value, json};

use super::{Editor, TOUR, URI, function};
use crate::support::lsp::range_of;

impl Editor {
    /// Each token as `text=type.modifier`.
    fn tokens(&mut self, range: Option<Value>) -> Vec<String> {
        let method = format!(
            "textDocument/semanticTokens/{}",
            if range.is_some() { "range" } else { "full" }
        );
        let mut tokens =
            self.client.request(&method, json!({"textDocument": {"uri": URI}, "range": range}));
        let data: Vec<usize> = serde_json::from_value(tokens["data"].take()).unwrap();
        let legend = &self.client.capabilities["semanticTokensProvider"]["legend"];
        let (mut line, mut column) = (0, 0);
        let describe = |token: &[usize]| {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            let offset = |column| self.offset(&json!({"line": line, "character": column}));
            let modifiers = (0..2)
                .filter(|bit| token[4] >> bit & 1 == 1)
                .map(|bit| &legend["tokenModifiers"][bit]);
            let names = [&legend["tokenTypes"][token[3]]].into_iter().chain(modifiers);
            let names: Vec<_> = names.map(|name| name.as_str().unwrap()).collect();
            format!("{}={}", &self.text[offset(column)..offset(column + token[2])], names.join("."))
        };
        data.chunks(5).map(describe).collect()
    }
}

#[test]
fn every_part_of_a_file_is_coloured() {
    let mut editor = Editor::new(TOUR);
    let tokens = editor.tokens(None);
    for expected in [
        "RUN=macro",
        "x86_64=string",
        "# One of everything that can be named, é😀.=comment",
        "CHECK-LABEL=macro",
        "@sum=function.definition",
        "alloca=keyword",
        "i32=type",
        "entry=namespace.definition",
        "!0=decorator",
        "tracksRegLiveness=property",
        "sum=function.definition",
        "gr64_with_sub_8bit=class",
        "%bb.1=namespace",
        "bb.0.entry=namespace.definition",
        "%stack.0.slot=struct",
        "s32=type",
        "/* ne */=comment",
        "csr_64=enumMember",
    ] {
        assert!(tokens.contains(&expected.to_owned()), "{expected} is not in {tokens:#?}");
    }
    let coloured: String = tokens.iter().map(|token| token.rsplit_once('=').unwrap().0).collect();
    let letters =
        |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>();
    assert_eq!(letters(&coloured), letters(TOUR));
}

#[test]
fn a_range_has_the_tokens_of_its_lines() {
    let tokens = Editor::new(TOUR).tokens(Some(range_of(TOUR, "sub_32bit")));
    let expected = "%total=variable.definition gr32=class ADD32rr=keyword %first=variable %0=variable \
                    sub_32bit=class implicit-def=modifier $eflags=enumMember.definition";
    assert_eq!(tokens.join(" "), expected);
}

#[test]
fn divergent_values_are_marked() {
    let body =
        "bb.0:\n  %lane:_(s32) = COPY $vgpr0\n  %wave:_(s32) = COPY $sgpr0\n  KILL %lane, %wave";
    let mut tokens = Editor::new(&function("amdgcn -mcpu=gfx900", body)).tokens(None);
    tokens.retain(|token| token.starts_with('%'));
    let expected = "%lane=variable.definition.divergent %wave=variable.definition %lane=variable.divergent %wave=variable";
    assert_eq!(tokens.join(" "), expected);
}

#[test]
fn a_comment_over_several_lines_is_a_comment_throughout() {
    let text = function("x86_64", "bb.0:\n  KILL /* one\n\n  TWO %2 */ $eax");
    let tokens = Editor::new(&text).tokens(None).join(" ");
    assert!(tokens.ends_with("/* one=comment TWO %2 */=comment $eax=enumMember"), "{tokens}");
}
