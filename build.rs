//! Unpacks the bundled target tables, which the binary uses in place.

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::{env, io};

const BUNDLED: &str = "src/tables/bundled";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={BUNDLED}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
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
