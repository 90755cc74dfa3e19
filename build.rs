//! Unpacks the bundled target tables, and has the binary linked so that it starts quickly.

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

const BUNDLED: &str = "src/tables/bundled";
const HOT_FUNCTIONS: &str = "src/hot_functions.ld";
const KEEP_DYNAMIC: &str = "MIR_LSP_DYNAMIC";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={BUNDLED}");
    println!("cargo::rerun-if-changed={HOT_FUNCTIONS}");
    println!("cargo::rerun-if-env-changed={KEEP_DYNAMIC}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    unpack_tables(&out)?;

    let target = env::var("TARGET")?;
    if target.ends_with("-linux-gnu") && target == env::var("HOST")? {
        link_for_start_up(&out)?;
    }
    Ok(())
}

/// The binary uses them in place.
fn unpack_tables(out: &Path) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(BUNDLED)? {
        let path = entry?.path();
        if let (Some(stem), true) = (path.file_stem(), path.extension() == Some("zst".as_ref())) {
            let mut packed =
                ruzstd::decoding::StreamingDecoder::new(BufReader::new(File::open(&path)?))?;
            io::copy(&mut packed, &mut File::create(out.join(stem))?)?;
        }
    }
    Ok(())
}

/// Asks for each of the ways that work on this system.
fn link_for_start_up(out: &Path) -> Result<(), Box<dyn Error>> {
    let mut ways = Vec::new();
    if env::var_os(KEEP_DYNAMIC).is_none() {
        ways.push(static_link_arguments(out)?);
    }
    // With the code that `check` runs in one place, fewer pages are touched.
    if env::var("PROFILE")? == "release" {
        ways.push(vec!["-T".into(), std::path::absolute(HOT_FUNCTIONS)?.display().to_string()]);
    }
    let mut arguments = Vec::new();
    for way in ways {
        let with_way = [arguments.clone(), way].concat();
        if can_link_and_run(out, &with_way).unwrap_or(false) {
            arguments = with_way;
        }
    }
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    Ok(())
}

/// Loading and relocating would be a quarter of the time to check one file. A package cannot ask
/// for `crt-static`, so each shared library that rustc names is shadowed by a list of archives.
fn static_link_arguments(out: &Path) -> io::Result<Vec<String>> {
    const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
    const ARCHIVES: [&str; 8] = ["gcc_eh", "gcc", "util", "rt", "pthread", "m", "dl", "c"];
    let folder = out.join("static");
    fs::create_dir_all(&folder)?;
    let script = format!("GROUP({})", ARCHIVES.map(|name| format!("-l:lib{name}.a")).join(" "));
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), &script)?;
    }
    Ok(vec![format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()])
}

/// Some systems lack the archives, and some linkers lack the scripts.
fn can_link_and_run(out: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    const TRIAL: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";
    let (source, program) = (out.join("trial.rs"), out.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    rustc.arg(&source).arg("-o").arg(&program);
    Ok(rustc.output()?.status.success() && Command::new(program).output()?.status.success())
}
