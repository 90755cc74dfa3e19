//! Unpacks the bundled target tables, so that the binary can use them in place.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

const BUNDLED: &str = "src/target/bundled";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={BUNDLED}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for entry in std::fs::read_dir(BUNDLED)? {
        let path = entry?.path();
        if let (Some(stem), true) = (path.file_stem(), path.extension() == Some("zst".as_ref())) {
            let mut packed =
                ruzstd::decoding::StreamingDecoder::new(BufReader::new(File::open(&path)?))?;
            std::io::copy(&mut packed, &mut File::create(out.join(stem))?)?;
        }
    }
    Ok(())
}
