//! The commands that set things up: `csp starter`, `csp minizinc` and `csp completions`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, CommandFactory, Subcommand, ValueEnum};
use clap_complete::Shell;

use super::{Cli, Exit};
use csp::flatzinc::install;
use csp::io::OutputFile;

/// Write sample tables, to be filled in with your own
#[derive(Args)]
#[command(after_help = "Examples:
  csp starter exams
  csp starter schedule workshop")]
pub struct Starter {
    /// The command that the tables are for
    #[arg(ignore_case = true)]
    kind: Kind,
    /// A folder that is new or empty [default: exams or schedule]
    folder: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A school's enrolments, periods, rooms and rules
    Exams,
    /// A workshop's tasks, resources, setups and downtime
    Schedule,
}

macro_rules! tables {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../problems/", $folder, "/", $name, ".csv")))),*]
    };
}

type Tables = &'static [(&'static str, &'static str)];

const SCHOOL: Tables =
    tables!("school": "enrolments", "exams", "periods", "rooms", "students", "rules");
const WORKSHOP: Tables =
    tables!("workshop": "tasks", "resources", "setups", "downtime", "settings");

impl Starter {
    pub(super) fn run(&self) -> Result<Exit> {
        let (command, tables) = match self.kind {
            Kind::Exams => ("exams", SCHOOL),
            Kind::Schedule => ("schedule", WORKSHOP),
        };
        let folder = self.folder.clone().unwrap_or(command.into());
        let write = || -> Result<()> {
            fs::create_dir_all(&folder)?;
            // Sample rules beside a user's own tables would silently become part of their plan.
            ensure!(fs::read_dir(&folder)?.next().is_none(), "it is not empty");
            for (name, text) in tables {
                let mut file = OutputFile::create(folder.join(name).with_extension("csv"))?;
                file.write_all(text.as_bytes())?;
                file.commit()?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot write in {}", folder.display()))?;
        let main = tables[0].0;
        let folder = folder.display();
        writeln!(
            io::stdout(),
            "Wrote {} tables in {folder}. Only {main}.csv is needed: fill in the others, or delete them.",
            tables.len()
        )?;
        writeln!(io::stdout(), "Then run: csp {command} {folder} -o plan.html")?;
        Ok(Exit::Solved)
    }
}

/// Let MiniZinc use this program as a solver
#[derive(Subcommand)]
#[command(after_help = "Examples:
  csp minizinc install
  minizinc --solver csp problems/queens.mzn -D n=8")]
pub enum Minizinc {
    /// Write csp.msc and the solver's library
    #[command(after_help = "Examples:
  csp minizinc install
  csp minizinc install --dir solvers")]
    Install {
        /// The folder for them [default: where MiniZinc looks for a user's solvers]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

/// Where MiniZinc looks for a user's solvers.
fn usual_folder() -> Result<PathBuf> {
    let (variable, folder) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home =
        std::env::var_os(variable).with_context(|| format!("{variable} is not set: give --dir"))?;
    Ok(PathBuf::from(home).join(folder).join("solvers"))
}

impl Minizinc {
    pub(super) fn run(&self) -> Result<Exit> {
        let Minizinc::Install { dir } = self;
        let folder = dir.clone().map_or_else(usual_folder, Ok)?;
        let program = std::env::current_exe().context("cannot find this program")?;
        let path = install(&folder, &program)?;
        let solver = if dir.is_some() { path.display().to_string() } else { "csp".to_owned() };
        writeln!(
            io::stdout(),
            "Wrote {}. Now run: minizinc --solver {solver} model.mzn",
            path.display()
        )?;
        Ok(Exit::Solved)
    }
}

/// Print a script that completes this command in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(csp completions bash)
  csp completions fish > ~/.config/fish/completions/csp.fish")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Result<Exit> {
        // In memory, since the generator panics if it cannot write.
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "csp", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Exit::Solved)
    }
}
