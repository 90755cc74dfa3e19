//! Which RUN lines take a virtual copy into a pass that needs physical registers.

use crate::support::{check, llc};

/// llc's options on X86, with the pass that they reach without allocating.
const CASES: [(&str, Option<&str>); 16] = [
    ("-run-pass=none", None),
    ("-run-pass=postrapseudos", Some("postrapseudos")),
    ("-run-pass=branch-folder -run-pass=machine-cp", Some("machine-cp")),
    ("-run-pass=shrink-wrap", Some("shrink-wrap")),
    ("-run-pass=regallocfast,postrapseudos", None),
    ("-run-pass=greedy,postrapseudos", Some("postrapseudos")),
    ("-passes=post-ra-pseudos", Some("post-ra-pseudos")),
    ("-passes=regallocfast,post-ra-pseudos", None),
    ("-O2", None),
    ("-start-before=greedy", None),
    ("-start-after=virtregrewriter", Some("machine-cp")),
    ("-start-after=virtregrewriter -stop-before=machine-cp", None),
    ("-start-before=prologepilog -stop-after=branch-folder", None),
    ("-start-after=prologepilog -stop-after=postrapseudos", Some("machine-cp")),
    ("-O0 -start-after=prologepilog", Some("postrapseudos")),
    ("-start-after=postrapseudos", Some("asm-printer")),
];

fn file(options: &str) -> String {
    let body = "liveins: $edi; %0:gr32 = COPY $edi; $eax = COPY %0; RET 0, $eax";
    let text = super::file(&format!("x86_64 {options}"), &[body]);
    text.replace("body:", "tracksRegLiveness: true\nbody:")
}

#[test]
fn the_warning_names_the_pass_and_points_at_the_run_line() {
    for (options, pass) in CASES {
        match (&check(&[], file(options))[..], pass) {
            ([], None) => {}
            ([found], Some(pass)) => {
                assert_eq!(
                    (&*found.severity, &*found.code),
                    ("warning", "virtual-register-as-physical")
                );
                assert!(found.message.contains(&format!("`{pass}`")), "{options}: {found}");
                assert_eq!(found.related[0].line, 1);
            }
            (found, _) => panic!("{options}: {found:?}"),
        }
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_fails_exactly_where_we_warn() {
    for (options, pass) in CASES {
        let flags: Vec<_> = options.split(' ').chain(["-mtriple=x86_64", "-x=mir"]).collect();
        let finished = llc(&flags, file(options));
        assert_eq!(finished.succeeded(), pass.is_none(), "{options}: {}", finished.stderr);
    }
}
