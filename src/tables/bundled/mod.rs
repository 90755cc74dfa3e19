//! The tables inside the binary, which `build.rs` has unpacked: every `.zst` file in this folder.

#[cfg(target_endian = "big")]
compile_error!("the bundled tables are little-endian");

#[repr(C, align(8))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! embed {
    ($file:literal) => {
        &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $file)))
    };
}

static FILES: &[&Aligned<[u8]>] = include!(concat!(env!("OUT_DIR"), "/bundled_files.rs"));

/// Newest first.
pub(super) fn files() -> impl Iterator<Item = &'static [u8]> {
    FILES.iter().map(|file| &file.0)
}
