//! The `csp` command. Its front ends live here, outside the library, so that they can use only
//! the public API.

mod cli;
mod clique;
mod exams;
mod flatzinc;
mod input;
mod limits;
mod queens;
mod report;
mod schedule;
mod table;
mod threads;

fn main() -> std::process::ExitCode {
    cli::run()
}
