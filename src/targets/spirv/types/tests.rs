use std::sync::Arc;

use super::decoded_operands;
use crate::db::spirv_types::fact;
use crate::db::{Database, File, Settings, Unit, chosen_setup, function, sections, units};
use crate::tables::import::Catalog;

fn with_unit<T>(lines: &[&str], read: impl Fn(&Database, Unit<'_>) -> T) -> T {
    let text = format!("---\nname: f\nbody: |\n  bb.0:\n    {}\n", lines.join("\n    "));
    let settings = Settings { triple: Some("spirv64".into()), ..Settings::default() };
    let db = Database::default();
    let file = File::new(&db, Arc::new(text), settings, None, Catalog::default());
    read(&db, units(&db, chosen_setup(&db, sections(&db, file)[0]))[0])
}

#[test]
fn each_inferred_type_has_a_reason() {
    let lines = [
        "%p:_(p0) = G_IMPLICIT_DEF",
        "%x:_(s32) = G_LOAD %p :: (load (s32))",
        "%n:_(s32) = G_FPTOSI %x",
        "%lost:_(s8) = G_IMPLICIT_DEF",
    ];
    let reasons = with_unit(&lines, |db, unit| {
        let vregs = function(db, unit).vregs.indices();
        vregs.map(|vreg| fact(db, unit, vreg).unwrap().reason).collect::<Vec<_>>()
    });
    let expected = [
        "`G_LOAD` accesses `%x` through it",
        "used by `G_FPTOSI`, which takes floats",
        "`G_FPTOSI` gives integers",
        "nothing says what it holds, so llc would take an integer",
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn raw_numbers_are_decoded() {
    let cases = [
        ("%0:type = OpTypeFloat 32", ""),
        ("%1:type = OpTypePointer 5, %0", "1..=1 CrossWorkgroup"),
        (
            "%2:type = OpTypeImage %0, 1, 0, 0, 0, 0, 0, 0",
            "2..=2 2D; 7..=7 Unknown; 8..=8 ReadOnly",
        ),
        ("%3:iid = OpFunction %0, 6, %0", "2..=2 DontInline|Pure"),
        ("%4:fid = OpConstantF %0, 1069547520", "2..=2 1.5"),
        ("%5:fid = OpLoad %0, %3, 3, 4", "3..=3 Volatile|Aligned"),
        ("%6:fid = OpExtInst %0, 0, 61, %4", "2..=2 OpenCL.std; 3..=3 sqrt"),
        ("%7:iid = OpConstantI %0, 2", ""),
        ("OpMemoryBarrier %7, %7", "0..=0 Workgroup; 1..=1 Acquire"),
        ("OpName %0, 112", "1..=1 \"p\""),
        ("OpName %0, 10", "1..=1 \"\\n\""),
        ("OpDecorate %3, 11, 28", "1..=1 BuiltIn; 2..=2 GlobalInvocationId"),
        (
            "OpDecorate %3, 41, 1852399981, 0, 1",
            "1..=1 LinkageAttributes; 2..=3 \"main\"; 4..=4 Import",
        ),
        ("OpExecutionMode %3, 17, 1, 1, 1", "1..=1 LocalSize"),
        ("OpCapability 6", "0..=0 Kernel"),
        ("OpCapability 999999", ""),
        ("OpDecorate %3", ""),
    ];
    let decoded = with_unit(&cases.map(|(line, _)| line), |db, unit| {
        let describe = |instr| {
            let runs = decoded_operands(instr).into_iter();
            runs.map(|(run, text)| format!("{run:?} {text}")).collect::<Vec<_>>().join("; ")
        };
        function(db, unit).all_instrs().map(describe).collect::<Vec<_>>()
    });
    assert_eq!(decoded, cases.map(|(_, expected)| expected));
}
