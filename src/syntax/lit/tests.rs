use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::check::{Check, Kind};
use super::shell::{Redirection, Runs, Stream};
use super::*;

fn options(call: &LlcCall) -> String {
    let spelt = call.options.iter().map(|option| format!("{}={}", option.name, option.value));
    spelt.collect::<Vec<_>>().join(" ")
}

/// The options of each call that reads `part`.
fn readers(text: &str, part: Option<&str>) -> Vec<String> {
    parse(text).calls_for(part).into_iter().map(options).collect()
}

fn shell(command: &str) -> Shell {
    Script::parse(&format!("# RUN: {command}")).run_lines[0].resolve(|_| None).unwrap()
}

fn words(command: &str) -> Vec<String> {
    shell(command).pipelines[0].commands[0].words.iter().map(|word| word.text().into()).collect()
}

#[test]
fn quotes_and_escapes_are_those_of_a_shell() {
    assert_eq!(
        words(r#"a 'b c'"d" e\ f "\"\n" '\' '' g#h # comment"#),
        ["a", "b cd", "e f", r#""\n"#, "\\", "", "g#h"]
    );
    let needs_shell = |word: &str| shell(word).pipelines[0].commands[0].words[0].needs_shell;
    assert!(["$HOME", "\"$(x)\"", "`x`", "*.mir", "~/x"].into_iter().all(needs_shell));
    assert!(!["'$x'", "\\$x", "-remarks=gisel*", "'*'", "a{{$}}"].into_iter().any(needs_shell));
}

#[test]
fn pipes_lists_and_redirections() {
    let Shell { pipelines, error } = shell("a <%s 2>&1|b >>x&&c &> y || d; e 2> z");
    assert_eq!(error, None);
    let shape: Vec<_> = pipelines.iter().map(|each| (each.runs, each.commands.len())).collect();
    assert_eq!(
        shape,
        [(Runs::Always, 2), (Runs::AfterSuccess, 1), (Runs::AfterFailure, 1), (Runs::Always, 1)]
    );
    let commands = pipelines.iter().flat_map(|each| &each.commands);
    let spelt = commands.flat_map(|each| &each.redirections).map(|each| match each {
        Redirection::Read(path) => format!("<{}", path.text()),
        Redirection::Write { stream, path, appends } => {
            format!("{stream:?} {appends} {}", path.text())
        }
        Redirection::Duplicate { stream, of } => format!("{stream:?}={:?}", *of == Stream::Output),
    });
    assert_eq!(
        spelt.collect::<Vec<_>>(),
        ["<%s", "Error=true", "Output true x", "Output false y", "Error=true", "Error false z"]
    );
}

#[test]
fn what_lit_refuses_is_an_error_on_its_token() {
    for (line, token) in [
        ("RUN: llc %s |", "|"),
        ("RUN: && llc", "&&"),
        ("RUN: llc 'é", "'"),
        ("RUN: llc >", ">"),
        ("RUN: llc &", "&"),
        ("RUN: llc \\", "\\"),
        ("RUN: %if a %{ llc", "%if"),
        ("RUN: %if a %{ llc %} %else b", "%else"),
        ("DEFINE: flags = -a", "flags = -a"),
        ("REQUIRES: a, b c", "b c"),
    ] {
        let text = format!("# {line}\n");
        let tokens: Vec<_> =
            parse(&text).errors.iter().map(|error| &text[error.span.range()]).collect();
        assert_eq!(tokens, [token], "{line}");
    }
    assert_eq!(readers("# RUN: llc -march=a %s |", None), ["march=a"]);
}

#[test]
fn quotes_do_not_shift_the_place_of_a_value() {
    for (option, value) in [("-mtr\"\"i€=", ""), ("'-é=a,b'", "a,b"), ("-p=\"a\"", "a")] {
        let text = format!("# RUN: llc {option}");
        assert_eq!(&text[parse(&text).calls[0].options[0].span.range()], value);
    }
}

#[test]
fn joins_continuations_and_reads_every_spelling_of_an_option() {
    let text = "# RUN: not --crash llc --mtriple ve \\\r\n# A comment.\r\n\
                # RUN:  -passes='a,b' -O0 < %/s 2>&1|FileCheck -x %s\r\n";
    let run = parse(text);
    let [call] = &run.calls_for(None)[..] else { panic!("{run:?}") };
    assert_eq!(options(call), "mtriple=ve passes=a,b O0=");
    assert_eq!(on_one_line(&text[call.span]), "llc --mtriple ve -passes='a,b' -O0 < %/s 2>&1");
    assert!(call.expects_failure);
}

#[test]
fn definitions_apply_from_where_they_stand() {
    let text = "# DEFINE: %{cpu} = a\n# DEFINE: %{run} = llc -mcpu=%{cpu} \\\n# DEFINE: %s\n\
                # RUN: %{run}\n# REDEFINE: %{cpu} = big\n# RUN: %{run} -line=%(line+1)\n\
                # END.\n# RUN: llc -mcpu=c %s";
    assert_eq!(readers(text, None), ["mcpu=a", "mcpu=big line=7"]);
    let call = &parse(text).calls[1];
    assert_eq!((&text[call.options[0].span], &text[call.span]), ("big", "%{run} -line=%(line+1)"));
    assert!(!call.has_unknown_options);
}

#[test]
fn definitions_that_multiply_meet_a_limit() {
    let double = |step| format!("# DEFINE: %{{a{step}}} = %{{a{0}}} %{{a{0}}}\n", step - 1);
    let text = format!(
        "# DEFINE: %{{a0}} = x\n{}# RUN: %{{a60}}",
        (1..=60).map(double).collect::<String>()
    );
    assert!(Script::parse(&text).unread.is_some() && parse(&text).calls[0].has_unknown_options);
}

#[test]
fn each_branch_of_an_if_is_a_call_of_the_same_run_line() {
    let text = "# RUN: llc %if a %{ -x=1 %if !a || b %{ -y %} %} %else %{ -x=2 %} %s %if c %{ | FileCheck %s %}";
    assert_eq!(readers(text, None), ["x=1 y=", "x=2", "x=1"]);
    assert!(parse(text).calls.iter().all(|call| call.run_line == 0 && !call.has_unknown_options));
    assert!(Script::parse(text).run_lines[0].resolve(|_| None).is_err());
}

#[test]
fn a_condition_is_unknown_only_if_it_depends_on_what_is() {
    let script = Script::parse(
        "# REQUIRES: on || x, off && x, !(on && \\\n# REQUIRES: x), t={{.*}}-a\n# XFAIL: *",
    );
    let known = |name: &str| (name != "x").then_some(name == "on" || name == "t={{.*}}-a");
    let values: Vec<_> = script.requires.iter().map(|each| each.evaluate(known)).collect();
    assert_eq!(values, [Some(true), Some(false), None, Some(true)]);
    assert_eq!(script.xfail[0].evaluate(known), Some(true));
}

#[test]
fn failure_is_expected_after_not_and_in_an_xfail_test() {
    let expected =
        |text| parse(text).calls.iter().map(|call| call.expects_failure).collect::<Vec<_>>();
    let lines =
        "RUN: llc\nRUN: env A=b not llc\nRUN: not not llc\nRUN: llc || true\nXFAIL: windows";
    assert_eq!(expected(lines), [false, true, false, true]);
    assert_eq!(expected("XFAIL: *\nRUN: llc"), [true]);
}

#[test]
fn any_substitution_but_a_path_may_hide_options() {
    let hides = |words: &str| parse(&format!("# RUN: llc {words}")).calls[0].has_unknown_options;
    for words in
        ["%{flags}", "-mcpu=%{cpu}", "-mtriple %triple", "-mtriple=%itanium_triple", "$FLAGS"]
    {
        assert!(hides(words), "{words}");
    }
    assert!(hides(&"-a ".repeat(llc::MOST_ARGUMENTS + 1)) && hides(&"-a ".repeat(100_000)));
    assert!(!hides("%{s:real} -o %t.o -x=%S/a 2>%t2 -y=5%% | FileCheck %{prefix}"));
}

#[test]
fn paths_are_put_in_after_words_are_split() {
    let paths = Paths { source: "/a b/f.mir", source_folder: "/a b", temporary: "/t/f" };
    let shell = shell("%s %/t.o %S/x %%s %0 %triple");
    let words = shell.pipelines[0].commands[0].words.iter().map(|word| word.substitute(&paths));
    let known = ["/a b/f.mir", "/t/f.o", "/a b/x", "%s", "%0"].map(|word| Ok(word.to_owned()));
    assert!(words.eq(known.into_iter().chain([Err("%triple")])));
}

#[test]
fn the_file_is_followed_through_copies_but_not_through_llc() {
    let text = "RUN: llc -a %s -o - | llc -b\nRUN: cp %s %t.mir && llc -c %t.mir -o %t.mir\n\
                RUN: llc -d %t.mir\nRUN: cat %s | llc -e\n\
                RUN: mkdir %t && cd %t && cat %s > ./x.mir\nRUN: llc -f %t/x.mir";
    assert_eq!(readers(text, None), ["a= o=-", "c= o=%t.mir", "e=", "f="]);
}

#[test]
fn follows_sed_and_grep() {
    let text = "RUN: sed -e 's/SIZE/4/g' %s | grep -v SKIP > %t.mir\nRUN: llc -a %t.mir";
    assert_eq!(readers(text, None), ["a="]);
    assert!(parse(text).rewrites_file() && parse(text).placeholders == ["SIZE", "SKIP"]);
}

#[test]
fn follows_split_file_and_parts_that_are_joined() {
    let text = "RUN: split-file %s %t\nRUN: llc -a %t/one.mir\nRUN: cd %t\nRUN: llc -b e.mir\n\
                RUN: cat head.mir %t/e.mir | llc -c";
    assert_eq!(readers(text, Some("e.mir")), ["b=", "c="]);
    assert_eq!(parse(text).calls[2].input, Input::Parts(vec!["head.mir".into(), "e.mir".into()]));
}

#[test]
fn llvm_reduce_names_the_target_unless_llc_does() {
    let text = "RUN: llvm-reduce -mtriple=a --test FileCheck --test-arg --check-prefix=X --test-arg %s %s -o %t";
    assert_eq!(readers(text, None), ["mtriple=a"]);
    assert_eq!(parse(text).file_checks[0].prefixes, ["X"]);
    assert_eq!(readers(&format!("{text}\nRUN: llc -b %s"), None), ["b="]);
}

#[test]
fn file_checks_options() {
    let run = parse(
        "RUN: FileCheck %s -check-prefix A --check-prefixes=B,C -DV=1 -D#%x,N=2\nRUN: FileCheck %{more}",
    );
    assert_eq!(run.file_checks[0].prefixes, ["A", "B", "C"]);
    assert_eq!(run.file_checks[0].variables, ["V", "N"]);
    assert_eq!(run.file_checks[1].prefixes, ["CHECK"]);
    assert!(!run.file_checks[0].has_unknown_options && run.file_checks[1].has_unknown_options);
}

#[test]
fn a_directive_is_a_whole_word_anywhere_on_its_line() {
    let find = |line| {
        Check::find(line, |name| name == "A" || name == "B-NOT").map(|it| (it.prefix, it.kind))
    };
    assert_eq!(find("%0:gpr = OP ; A-COUNT-2{LITERAL}: x"), Some(("A", Kind::Count)));
    assert_eq!(find("# B-NOT: x"), Some(("B-NOT", Kind::Plain)));
    assert_eq!(find("; XA: A-NXT: X-A: A : x"), None);
}

#[test]
fn variables_of_a_pattern() {
    let line = r"A: [[X:%[0-9]+]] {{[[:space:]]}} [[[$Y]]] [[#%x,N:add(M, 0x1) + @LINE]] [[@LINE]] [[Z:\]]] [[";
    let mut found = Vec::new();
    let check = Check::find(line, |_| true).unwrap();
    check.visit_variables(|variable| found.push((variable.name, variable.is_definition)));
    assert_eq!(found, [("X", true), ("$Y", false), ("M", false), ("N", true), ("Z", true)]);
}

const PIECES: &[&str] = &[
    "\n# RUN: ",
    "\r\nRUN:",
    "\nDEFINE: %{a} = ",
    "\nXFAIL: ",
    "llc ",
    "FileCheck ",
    "cat ",
    "%s",
    "%t",
    "%{a}",
    "%if a ",
    "%{",
    "%}",
    "%else",
    "%(line)",
    "%",
    "-p=",
    "-D",
    " ",
    "\\",
    "'",
    "\"",
    "|",
    "&",
    ">",
    "<",
    "(",
    "é",
    "\nCHECK:",
    "[[",
    "]]",
    "#",
    "X",
    ":",
    "{{",
    "}}",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000) })]

    #[test]
    fn any_script_is_read_and_its_spans_lie_on_characters(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
        let text = format!("RUN: llc {}", pieces.concat());
        let run = parse(&text);
        let of_call = |call: &LlcCall| call.options.iter().map(|option| option.span).chain([call.span, call.program]).collect::<Vec<_>>();
        for span in run.calls.iter().flat_map(of_call).chain(run.errors.iter().map(|error| error.span)) {
            prop_assert!(text.get(span.range()).is_some(), "{span:?}");
        }
        for check in text.lines().filter_map(|line| Check::find(line, |_| true)) {
            check.visit_variables(|variable| assert!(!variable.name.is_empty()));
        }
        let prefixes = prefixes::Prefixes::new(&parse("RUN: FileCheck %s"));
        let line_by_line = text.split(['\n', '\r']).filter_map(|line| prefixes.find(line));
        prop_assert!(prefixes.find_all(&text).filter_map(|(_, found)| found).eq(line_by_line));
    }
}
