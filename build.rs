//! Unpacks the bundled target tables, which the binary uses in place, and lists them for it.

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::{env, io};

use ruzstd::decoding::StreamingDecoder;

const BUNDLED: &str = "src/tables/bundled";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={BUNDLED}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let mut names = Vec::new();
    for entry in fs::read_dir(BUNDLED)? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".zst") {
            let mut packed = StreamingDecoder::new(BufReader::new(File::open(entry.path())?))?;
            io::copy(&mut packed, &mut File::create(out.join(name))?)?;
            names.push(name.to_owned());
        }
    }
    names.sort();
    let newest_first: String =
        names.iter().rev().map(|name| format!("embed!({name:?}),")).collect();
    Ok(fs::write(out.join("bundled_files.rs"), format!("&[{newest_first}]"))?)
}
