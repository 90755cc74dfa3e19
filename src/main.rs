fn main() -> std::process::ExitCode {
    mir_lsp::run()
}
