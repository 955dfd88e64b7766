//! Which entries of a book hold a table: by their titles, or else by their headers.

use std::cmp::Reverse;

use anyhow::{Error, Result, anyhow, bail};

use super::Book;
use super::entry::{Entry, Origin, TitleRank};
use crate::io::report::listed;
use crate::io::table::header::{Fit, Start};
use crate::io::table::{Choice, Refusal, Schema, Topic, key};

const MAX_TITLES_LISTED: usize = 20;

/// An entry, and how well its header suits a table.
struct Contender {
    index: usize,
    start: Start,
}

impl Contender {
    fn fit(&self) -> Fit {
        self.start.fit
    }
}

impl Book {
    /// The entry whose title is the table's.
    pub(super) fn find_named(&mut self, schema: &'static Schema) -> Result<Option<usize>> {
        let free = (0..self.entries.len()).filter(|&index| self.is_free(index));
        let mut ranked: Vec<(TitleRank, usize)> =
            free.filter_map(|index| Some((self.entries[index].rank(schema)?, index))).collect();
        ranked.sort_unstable();
        let Some(&(best, index)) = ranked.first() else { return Ok(None) };
        if let Some(&(rank, other)) = ranked.get(1)
            && rank == best
        {
            let [first, second] = [index, other].map(|index| &self.entries[index].label);
            let doubt = format!("both {first} and {second} could be the {}", schema.name);
            return Err(self.ask(doubt, [self.choose(schema, index)]));
        }
        // Only the plainest title is enough by itself.
        if best == TitleRank::BEST || self.entries.len() == 1 {
            return Ok(Some(index));
        }
        let start = self.start(index, schema)?;
        Ok(start.is_some_and(|start| start.fit.required > 0 || !schema.is_main).then_some(index))
    }

    /// Stops at an entry such as `rooms-2027.csv`, where none bears the table's own name.
    pub(super) fn check_near_names(&mut self, schema: &'static Schema) -> Result<()> {
        for index in 0..self.entries.len() {
            let is_near = self.entries[index].mentions(&schema.titles);
            if is_near && self.is_spare(index) && self.holds(index, schema)? {
                let label = &self.entries[index].label;
                let ignore = Choice::offered(Topic::Ignore, label);
                let doubt =
                    format!("{label} looks like the {}. If it is not, use {ignore}", schema.name);
                return Err(self.ask(doubt, [self.choose(schema, index)]));
            }
        }
        Ok(())
    }

    /// Stops where other entries seem to hold more of the table that one is named for.
    pub(super) fn check_further_parts(
        &mut self,
        named: usize,
        schema: &'static Schema,
    ) -> Result<()> {
        let spare: Vec<usize> = (0..self.entries.len())
            .filter(|&index| index != named && self.is_spare(index))
            .collect();
        // A file that cannot be opened is listed among those that are not used.
        let open = |index| Some(Contender { index, start: self.start(index, schema).ok()?? });
        let others: Vec<Contender> = spare.into_iter().filter_map(open).collect();
        if others.is_empty() {
            return Ok(());
        }
        let Some(main) = self.start(named, schema)? else { return Ok(()) };
        let is_part = |Contender { index, start }: &&Contender| {
            let is_akin = self.entries[*index].mentions(&schema.titles) || start.fit == main.fit;
            start.fit.is_whole(schema) && is_akin || start.continues(&main)
        };
        let parts: Vec<usize> = others.iter().filter(is_part).map(|part| part.index).collect();
        let Some(&first) = parts.first() else { return Ok(()) };
        let label = &self.entries[first].label;
        let ignore = Choice::offered(Topic::Ignore, label);
        let doubt = format!("{label} seems to hold more {}. If not, use {ignore}", schema.name);
        let all = [named].into_iter().chain(parts);
        Err(self.ask(doubt, all.map(|index| self.choose(schema, index))))
    }

    /// The entries whose headings are those of a table that must be there.
    pub(super) fn find_by_content(&mut self, schema: &'static Schema) -> Result<Vec<usize>> {
        let contenders = self.contenders(schema)?;
        let Some(best) = contenders.iter().map(Contender::fit).max() else {
            bail!("{} has no table of {}. {}", self.path.display(), schema.name, self.titles())
        };
        let (mut likely, others): (Vec<&Contender>, Vec<&Contender>) =
            contenders.iter().partition(|contender| contender.fit().required == best.required);
        let is_stale = |contender: &&Contender| self.entries[contender.index].is_stale();
        let is_as_wide = |contender: &&Contender| contender.fit().width == best.width;
        let continues =
            |other: &&Contender| likely.iter().any(|own| other.start.continues(&own.start));
        let headless: Vec<&Contender> = others.iter().copied().filter(continues).collect();
        let are_all_parts = || {
            let has_stale_part = likely.len() > 1 && likely.iter().any(is_stale);
            let has_doubtful_part =
                others.iter().any(|other| other.fit().required > 0 && is_as_wide(other));
            let are_alike = best.required > 0 || likely.iter().all(is_as_wide);
            are_alike && !has_stale_part && !has_doubtful_part && headless.is_empty()
        };
        let is_clear = if schema.has_parts { are_all_parts() } else { likely.len() == 1 };
        if is_clear {
            return Ok(likely.iter().map(|contender| contender.index).collect());
        }
        likely.retain(|contender| !is_stale(contender));
        if schema.has_parts && (best.is_whole(schema) || !headless.is_empty()) {
            likely.extend(headless);
        } else {
            likely.sort_by_key(|contender| Reverse(contender.fit()));
            likely.truncate(1);
        }
        let doubt = format!("it is not clear where the {} are. {}", schema.name, self.titles());
        Err(self.ask(doubt, likely.iter().map(|contender| self.choose(schema, contender.index))))
    }

    /// An entry with another table's title contends only if it fits as no other does.
    fn contenders(&mut self, schema: &'static Schema) -> Result<Vec<Contender>> {
        let mut all = vec![];
        for index in 0..self.entries.len() {
            if self.is_free(index) && !self.entries[index].is_hidden {
                all.extend(self.start(index, schema)?.map(|start| Contender { index, start }));
            }
        }
        let (claimed, mut unclaimed): (Vec<Contender>, Vec<Contender>) =
            all.into_iter().partition(|contender| self.is_claimed(contender.index));
        let has_whole = |some: &[Contender]| some.iter().any(|one| one.fit().is_whole(schema));
        if unclaimed.is_empty() || has_whole(&claimed) && !has_whole(&unclaimed) {
            unclaimed.extend(claimed);
            unclaimed.sort_by_key(|contender| contender.index);
        }
        Ok(unclaimed)
    }

    /// The file is known to hold the table, so its first sheet serves unless another is clearer.
    pub(super) fn find_within(
        &mut self,
        schema: &'static Schema,
        chosen: Option<&str>,
    ) -> Result<Vec<usize>> {
        if let Some(name) = chosen {
            let found = self.entries.iter().position(|entry| entry.is_called(name));
            let lack =
                || anyhow!("{} has no sheet {name:?}. {}", self.path.display(), self.titles());
            Ok(vec![found.ok_or_else(lack)?])
        } else if self.entries.len() == 1 {
            Ok(vec![0])
        } else if let Some(index) = self.find_named(schema)? {
            Ok(vec![index])
        } else if !schema.has_parts && !self.entries.is_empty() && self.holds(0, schema)? {
            Ok(vec![0])
        } else {
            self.find_by_content(schema)
        }
    }

    pub(super) fn is_ignored(&self, entry: &Entry) -> bool {
        self.choices.of(Topic::Ignore).any(|ignored| key(&ignored.value) == key(&entry.label))
    }

    /// Whether no option says what it is.
    fn is_free(&self, index: usize) -> bool {
        let entry = &self.entries[index];
        let mut chosen = self.choices.of(Topic::Table);
        !self.is_ignored(entry) && !chosen.any(|chosen| entry.is_called(chosen.parts().1))
    }

    /// Whether its title is that of one of the lesser tables.
    fn is_claimed(&self, index: usize) -> bool {
        let mut lesser = self.schemas.iter().filter(|schema| !schema.is_main);
        lesser.any(|schema| self.entries[index].rank(schema).is_some())
    }

    /// Whether nothing says what it is, or that it does not count.
    fn is_spare(&self, index: usize) -> bool {
        let entry = &self.entries[index];
        self.is_free(index) && !self.is_claimed(index) && !entry.is_stale() && !entry.is_hidden
    }

    /// How an entry begins: for a workbook, its sheet that fits best. `None` if it is empty.
    fn start(&mut self, index: usize, schema: &'static Schema) -> Result<Option<Start>> {
        if self.entries[index].page.is_none() {
            self.entries[index].page = match &self.entries[index].origin {
                &Origin::Tab(tab) => Some(self.take_tab(tab)?),
                Origin::File(path) => {
                    let mut inner = self.open_other(path)?;
                    if inner.workbook.is_some() {
                        let all = (0..inner.entries.len()).map(|index| inner.start(index, schema));
                        let starts = all.collect::<Result<Vec<_>>>()?;
                        return Ok(starts.into_iter().flatten().max_by_key(|start| start.fit));
                    }
                    inner.entries.pop().and_then(|entry| entry.page)
                }
            };
        }
        let page = self.entries[index].page.as_ref();
        Ok(page.and_then(|page| Start::of(&page.content, schema, &self.choices)))
    }

    fn holds(&mut self, index: usize, schema: &'static Schema) -> Result<bool> {
        Ok(self.start(index, schema)?.is_some_and(|start| start.fit.is_whole(schema)))
    }

    pub(super) fn titles(&self) -> String {
        let labels: Vec<String> = self.entries.iter().map(|entry| entry.label.clone()).collect();
        if labels.is_empty() {
            "It holds no other table".into()
        } else {
            format!("It holds {}", listed(&labels, MAX_TITLES_LISTED))
        }
    }

    fn choose(&self, schema: &Schema, index: usize) -> Choice {
        let label = &self.entries[index].label;
        let is_within_another = self.schemas.is_empty();
        let name =
            if is_within_another { &format!("{} [{label}]", self.path.display()) } else { label };
        Choice::offered(Topic::Table, format_args!("{}={name}", schema.name))
    }

    pub(super) fn ask(&self, doubt: String, offer: impl IntoIterator<Item = Choice>) -> Error {
        Refusal::new(format!("{}: {doubt}", self.path.display())).offering(offer).into()
    }
}
