#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mir_lsp::fuzz::edits(&String::from_utf8_lossy(bytes)));
