use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::read::{RestOfFile, read};
use crate::model::{Conventions, Environment, TargetChoice};
use crate::syntax::Dialect;
use crate::syntax::ir::GlobalKind;
use crate::tables::Llvm;

const TEXT: &str = "name: f
tracksRegLiveness: true
registers:
  - { id: 7, class: gpr32 }
liveins:
  - { reg: '$w1', virtual-reg: '%7' }
stack:
  - { id: 0, size: 4 }
body: |
  bb.0:
    liveins: $w0, $x1
    %0:_(s32) = COPY $w0
    %p:_(p0) = G_GLOBAL_VALUE @g

  bb.1.loop:
    successors: %bb.1.loop, %bb.2
    %1:_(s32) = G_PHI %0(s32), %bb.0, %2(s32), %bb.1
    ; A comment.
    %2:_(s32) = G_LOAD %p(p0) :: (load (s32) from @g)
    %c:_(s1) = G_ICMP intpred(eq), %2(s32), %late
    G_BRCOND %c(s1), %bb.1
  bb.2:
    %f:_(f32) = G_FCONSTANT float 1.0 /* one */
    %v:_(<2 x s32>) = G_SHUFFLE_VECTOR %0(s32), %1, shufflemask(0, 1)
    BUNDLE {
      BL &h, CustomRegMask($x19), implicit-def $lr, implicit $sp
    }
  bb.3:
    %late:_(s32) = G_CONSTANT i32 1
    %7 = COPY $w1
  bb.4:
    %w:_(<2 x s32>) = G_SHUFFLE_VECTOR %0(s32), %2, shufflemask(1, 0)
    G_STORE %late, %p :: (store (s32) into %stack.0)
    BL @g, CustomRegMask($x20), implicit-def $lr, implicit $sp
...
";

const PIECES: &[&str] = &[
    "",
    "X",
    " ",
    "\n",
    "%",
    "1",
    " {",
    "\n    }",
    " /*",
    " */",
    "(i32)",
    "\n  bb.9:",
    "\n  bb.3:",
    "\nfoo: 1",
    "\n# A comment.",
    "\n    %new:_(s32) = G_IMPLICIT_DEF",
    "\n    %late:gpr32 = COPY %w",
    "\n    %0:_(i32) = G_ADD %f, %9",
    "\n    B %bb.4",
    "\n    liveins: $w3",
];

struct Module(Arc<Globals>);

impl RestOfFile for Module {
    fn globals(&self) -> &Arc<Globals> {
        &self.0
    }

    fn is_address_taken(&self, _block: &str) -> bool {
        false
    }
}

fn with_scope<T>(work: impl FnOnce(Scope<'_>) -> T) -> T {
    let llvm = Llvm::bundled()[0];
    let choice = TargetChoice { triple: "aarch64".into(), ..TargetChoice::default() };
    let dialect = Dialect { version: llvm.version(), tried: None };
    let env = Arc::new(Environment::new(llvm, dialect, choice, |_| &Conventions::DEFAULT));
    let values = [("g".into(), GlobalKind::Function)].into_iter().collect();
    let file = Module(Arc::new(Globals { values, ..Globals::default() }));
    work(Scope { env, ir: None, file: &file })
}

/// How many instructions are parsed once `old` has become `new`, or nothing if all are.
fn parsed_after(old: &str, new: &str) -> Option<usize> {
    assert!(TEXT.contains(old));
    let text = TEXT.replacen(old, new, 1);
    with_scope(|scope| {
        let (first, earlier) = reread(TEXT, scope.clone(), None);
        assert_eq!(first.faults, []);
        let (earlier, yaml) = (earlier.unwrap(), yaml::parse(&text));
        assert_eq!(reread(&text, scope.clone(), Some(&earlier)).0, read(&text, scope.clone()));
        let reader = reuse(&text, &yaml, scope, &earlier)?;
        let (blocks, _) = earlier.part_to_parse(&text, reader.map.body)?;
        Some(reader.function.blocks[blocks].iter().map(|block| block.instrs.len()).sum())
    })
}

#[test]
fn only_the_edited_block_is_parsed() {
    assert_eq!(parsed_after("COPY $w0", "COPYX $w0"), Some(2));
    assert_eq!(parsed_after("; A comment.", "%new:_(p0) = G_GLOBAL_VALUE @g"), Some(5));
    assert_eq!(parsed_after("%v:_(<2 x s32>)", "%u:_(<4 x s32>)"), Some(4));
    assert_eq!(parsed_after("$x20", "$x21"), Some(3));
}

#[test]
fn an_edit_that_other_blocks_feel_reads_them_all() {
    assert_eq!(parsed_after("%0:_(s32)", "%0:_(s64)"), None);
    assert_eq!(parsed_after("bb.1.loop:", "bb.1.other:"), None);
    assert_eq!(parsed_after("COPY $w0", "COPY %w"), None);
    assert_eq!(parsed_after("COPY $w0", "COPY $w0 /*"), None);
    assert_eq!(parsed_after("size: 4", "size: 8"), None);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

    #[test]
    fn rereading_equals_reading(
        edits in prop::collection::vec(
            (any::<Index>(), any::<bool>(), prop::sample::select(&[0, 0, 1, 2, 40][..]), prop::sample::select(PIECES), any::<bool>()),
            1..8,
        ),
    ) {
        with_scope(|scope| {
            let (mut text, mut earlier) = (TEXT.to_owned(), reread(TEXT, scope.clone(), None).1);
            for (at, is_at_line_end, removed, typed, starts_afresh) in edits {
                if starts_afresh {
                    text = TEXT.to_owned();
                }
                let mut start = at.index(text.len());
                if is_at_line_end {
                    start += text[start..].find('\n').unwrap_or(0);
                }
                text.replace_range(start..text.len().min(start + removed), typed);
                let (reading, next) = reread(&text, scope.clone(), earlier.as_ref());
                assert!(reading == read(&text, scope.clone()), "{text}");
                earlier = next.or(earlier);
            }
        });
    }
}
