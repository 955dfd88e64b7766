//! The `csp` command. It is a crate of its own, so it can use only the library's public API.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run()
}
