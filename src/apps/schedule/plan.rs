//! A plan that has been read.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use chrono::NaiveDateTime;

use super::goal::Goals;
use super::present::FORMATS;
use super::problem::Problem;
use crate::io::table::Sources;
use crate::io::{Error, Format, OutputFile};

/// Tasks to place in time, with their resources and goals. It is cheap to clone.
#[derive(Clone)]
pub struct Plan {
    pub(super) problem: Arc<Problem>,
    pub(super) goals: Goals,
    pub(super) sources: Arc<Sources>,
}

impl fmt::Debug for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Plan").field("notes", &self.notes()).finish_non_exhaustive()
    }
}

impl Plan {
    /// What was read, what was not used, and what was assumed: a line for each.
    pub fn notes(&self) -> Vec<String> {
        self.sources.account.lines()
    }

    /// The date of a time in a schedule, if the plan has dates.
    pub fn date(&self, time: i64) -> Option<NaiveDateTime> {
        self.problem.clock.date(time)
    }

    /// Opens files before a search, so that a bad path costs no time. Each comes with the format of
    /// its extension. None may be an input.
    pub fn open_outputs(
        &self,
        paths: &[impl AsRef<Path>],
    ) -> Result<Vec<(OutputFile, Format)>, Error> {
        Ok(self.sources.open_outputs(paths, FORMATS)?)
    }
}
