//! The tables inside the binary, which `build.rs` has unpacked.

#[cfg(target_endian = "big")]
compile_error!("the bundled tables are little-endian");

#[repr(C, align(8))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! embed {
    ($file:literal) => {
        &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $file)))
    };
}

static FILES: [&Aligned<[u8]>; 2] = [embed!("llvm-22.tables"), embed!("llvm-21.tables")];

/// Newest first.
pub(super) fn files() -> impl Iterator<Item = &'static [u8]> {
    FILES.iter().map(|file| &file.0)
}
