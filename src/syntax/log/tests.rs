use super::*;

const LOG: &str = "\
$ bin/llc-22 -mtriple x-y -mcpu=big -mattr=+a -mattr=-b -print-after-all f.ll
*** IR Dump After Module Verifier (verify) ***
define void @f() {
}
# *** IR Dump After First (one) ***:
# Machine code for function f: IsSSA
bb.0:
  A
# End machine code for function f.
chatter
# *** IR Dump After Second (LVI) (two) ***:
# Machine code for function f: IsSSA
bb.0:
  A
# End machine code for function f.

# After Third
# Machine code for function f: IsSSA
0B\tbb.0:
16B\t  B 1

# End machine code for function f.

*** Bad machine code: Wrong ***
- function:    f
- instruction: 16B\tB 1
- operand 0:   1
";

/// Each dump's title, pass and whether it changed, and then the last dump's lines.
fn summary(text: &str) -> String {
    let log = Log::parse(text).unwrap();
    let rows = log.dumps.iter().enumerate().map(|(index, dump)| {
        let (title, pass) = (dump.title(text).unwrap_or("?"), dump.pass(text).unwrap_or("?"));
        format!("{title}/{pass}/{} ", log.has_changed(index))
    });
    let last = log.dumps.last().unwrap().blanked(text);
    rows.chain(last.lines().skip(1).map(|line| format!("|{}", line.trim()))).collect()
}

#[test]
fn prefixes_colours_and_line_ends_change_nothing() {
    let expected = "First/one/true Second (LVI)/two/false Third/?/true \
                    |bb.0:|B 1||# End machine code for function f.";
    let styles: [fn(usize, &str) -> String; 6] = [
        |_, line| format!("{line}\n"),
        |_, line| format!("{line}\r\n"),
        |at, line| format!("2025-01-01T10:00:{at:02}.5Z {line}\n"),
        |at, line| format!("[{:>3}.1] é {line}\n", at * 5),
        |_, line| format!("# | {line}").trim_end().to_owned() + "\n",
        |at, line| format!("\x1b[3{}mjob |\x1b[0m \x1b[1m{line}\x1b[0m\n", at % 8),
    ];
    for style in styles {
        let text: String = LOG.lines().enumerate().map(|(at, line)| style(at, line)).collect();
        assert_eq!(summary(&text), expected, "{text}");
        let log = Log::parse(&text).unwrap();
        let report = log.reports[0].read(&text).unwrap();
        assert_eq!((report.message, report.function, report.operand), ("Wrong", "f", Some(0)));
        let target = &log.runs[0].target;
        assert_eq!((target.triple.as_deref(), target.cpu.as_deref()), (Some("x-y"), Some("big")));
        assert_eq!(target.features, ["+a", "-b"]);
    }
}

#[test]
fn a_log_can_be_cut_anywhere() {
    for cut in 0..LOG.len() {
        for text in [&LOG[..cut], &LOG[cut..]] {
            let Some(log) = Log::parse(text) else { continue };
            for dump in &log.dumps {
                let blanked = dump.blanked(text);
                assert_eq!(blanked.len(), dump.span.len() as usize);
                assert_eq!(DumpHeader::parse(&blanked).name, &text[dump.function]);
            }
        }
    }
}

#[test]
fn a_diff_is_read_as_its_new_side() {
    let text = "*** IR Dump After P (p) on f ***\n-# Machine code for function f: IsSSA\n\
                +# Machine code for function f: NoPHIs\n bb.0:\n-  A\n+  B\n \
                # End machine code for function f.\n";
    assert_eq!(summary(text), "P/p/true |bb.0:||B|# End machine code for function f.");
}

#[test]
fn a_dump_before_a_pass_is_compared_with_the_next() {
    let dump = |pass: &str, code: &str| {
        format!(
            "# *** IR Dump Before {pass} ({pass}) ***:\n# Machine code for function f: \n\
             bb.0:\n  {code}\n# End machine code for function f.\n"
        )
    };
    let text = [dump("a", "A"), dump("b", "A"), dump("c", "B")].concat();
    assert!(summary(&text).starts_with("a/a/false b/b/true c/c/false"));
}

#[test]
fn each_command_has_its_own_target() {
    let dump = "# Machine code for function f: \nbb.0:\n# End machine code for function f.\n";
    let text = format!(
        "llc -mtriple=a\n{dump}\"clang\" \"-cc1\" \"-triple\" \"b\"\n{dump}\
         llc -O2\n{dump}0.\tProgram arguments: llc -mtriple=c\n{dump}"
    );
    let log = Log::parse(&text).unwrap();
    let triples = log.dumps.iter().map(|dump| log.runs[dump.run as usize].target.triple.as_deref());
    assert_eq!(triples.collect::<Vec<_>>(), [Some("a"), Some("b"), Some("c"), None]);
    assert!(log.dumps.iter().all(|dump| dump.previous.is_none()));
}

#[test]
fn a_test_that_quotes_llc_is_not_a_log() {
    for text in [
        "# CHECK: *** Bad machine code: Wrong ***\n",
        "; CHECK: # Machine code for function f: IsSSA\ndefine void @f() {}\n",
        "# Machine code for function f: IsSSA\n# bb.0:\n---\nname: f\nbody: |\n  bb.0:\n",
        "make: *** [all] Error 1\n",
    ] {
        assert_eq!(Log::parse(text), None, "{text}");
    }
}
