//! The probe's C++ source, embedded so that an import needs nothing but the binary.

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../probe/", $name)))),*]
    };
}

/// Each file's name and text.
pub(crate) const PROBE_SOURCE: &[(&str, &str)] = sources![
    "answers.h",
    "banks.h",
    "classes.h",
    "core.h",
    "formats.h",
    "function_info.h",
    "intrinsics.h",
    "machine.h",
    "main.cpp",
    "mnemonics.h",
    "named_operands.cpp",
    "names.h",
    "new_passes.h",
    "passes.h",
    "printer.h",
    "spellings.h",
    "subtargets.h",
    "support.h",
    "switches.h",
    "uniformity.h",
    "value_types.h",
];
