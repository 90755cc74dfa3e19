fn main() -> std::process::ExitCode {
    mir_lsp::run()
}

/// Leaves libc as the only shared library. Loading libgcc_s and libm would be a seventh of the
/// time that checking one file takes.
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod fewer_libraries {
    // The same unwinder as libgcc_s's, as an archive.
    #[link(name = "gcc_eh", kind = "static")]
    unsafe extern "C" {}

    /// All that is used of libm, by indicatif's estimate of a rate.
    #[unsafe(no_mangle)]
    extern "C" fn pow(base: f64, exponent: f64) -> f64 {
        libm::pow(base, exponent)
    }

    /// Calls to `pow` appear only after link-time optimisation, which would drop it as unused.
    #[used]
    static KEEP_POW: extern "C" fn(f64, f64) -> f64 = pow;
}
