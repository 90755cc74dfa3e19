//! Compiles the embedded probe, leaving out the sections that an LLVM does not support.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::programs;
use super::toolchain::Toolchain;
use crate::syntax::{Change, Versions};
use crate::tables::Section;
use crate::tables::import::{PROBE_SOURCE, Result, cannot};

pub(super) struct Probe {
    program: PathBuf,
    /// The sections that did not compile, each with the compiler's complaint.
    left_out: Vec<(Section, String)>,
}

impl Probe {
    pub fn compile(
        toolchain: &Toolchain,
        scratch: &Path,
        progress: impl Fn(String),
    ) -> Result<Probe> {
        let (compile_flags, link_flags) = (toolchain.compile_flags()?, toolchain.link_flags()?);
        for (name, text) in PROBE_SOURCE {
            let path = scratch.join(name);
            std::fs::write(&path, text).map_err(|error| cannot("write", &path, &error))?;
        }
        let program = scratch.join(format!("probe{}", std::env::consts::EXE_SUFFIX));
        let build = |sections: &[Section], level: &str| {
            let mut command = Command::new(&toolchain.compiler[0]);
            command.args(&toolchain.compiler[1..]).args(&compile_flags).args(["-w", level]);
            command.args(
                sections.iter().map(|section| format!("-DWITH_{}", section.name().to_uppercase())),
            );
            command.arg(scratch.join("main.cpp")).arg("-o").arg(&program).args(&link_flags);
            programs::output(&mut command).map(drop)
        };
        progress(format!("compiling the probe for LLVM {}", toolchain.version));
        let left_out = choose_sections(build, progress)?;
        Ok(Probe { program, left_out })
    }

    pub fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<String> {
        programs::output(Command::new(&self.program).args(arguments))
    }

    pub fn notes(&self) -> Vec<String> {
        let note = |(section, cause): &(Section, String)| {
            format!(
                "the probe's `{}` section does not compile, so its facts are unknown: {cause}",
                section.name()
            )
        };
        self.left_out.iter().map(note).collect()
    }

    /// A note for each of `sections` that compiled but is missing from `output`.
    pub fn failures(&self, output: &str, sections: &[Section], subject: &str) -> Vec<String> {
        let known: Vec<&str> =
            output.lines().filter_map(|line| line.strip_prefix("known ")).collect();
        let compiled = sections
            .iter()
            .filter(|&section| self.left_out.iter().all(|(other, _)| other != section));
        (compiled.map(|section| section.name()).filter(|name| !known.contains(name)))
            .map(|name| {
                format!(
                    "{subject} crashed in the probe's `{name}` section, so its facts are unknown"
                )
            })
            .collect()
    }
}

/// Calls `build` with an optimisation level until it has built as many sections as it can.
/// Returns the others.
pub(super) fn choose_sections(
    build: impl Fn(&[Section], &str) -> Result<()>,
    progress: impl Fn(String),
) -> Result<Vec<(Section, String)>> {
    let all = [Section::OF_TARGET, Section::OF_RELEASE].concat();
    let mut left_out = Vec::new();
    if build(&all, "-O1").is_ok() {
        return Ok(left_out);
    }
    let oldest = Versions::since(Change::ProbeBuilds).first;
    let explain = |cause| {
        format!(
            "the probe does not build against this LLVM: {cause}\nIt needs LLVM {oldest} or later, and a \
             compiler like the one that built it. CXX, CXXFLAGS and LDFLAGS are honoured."
        )
    };
    build(&[], "-O0").map_err(explain)?;
    let mut working = Vec::new();
    for section in all {
        progress(format!("trying the probe's `{}` section", section.name()));
        match build(&[section], "-O0") {
            Ok(()) => working.push(section),
            Err(cause) => left_out.push((section, cause)),
        }
    }
    build(&working, "-O1").map_err(explain)?;
    Ok(left_out)
}
