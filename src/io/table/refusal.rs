//! Why reading stopped, and the way on.

use std::fmt::{self, Display};

use anyhow::{Result, anyhow};

use super::choices::shell_word;
use super::{Choice, Choices};

/// Each costs another reading.
const MAX_QUESTIONS: usize = 12;
/// Nobody would paste more.
const MAX_CHOICES_OFFERED: usize = 200;

#[derive(Debug)]
pub struct Refusal {
    message: String,
    /// A sentence that lists those of the table.
    headings: String,
    /// What would most likely settle it. A fault in the file has none.
    offer: Vec<Choice>,
}

impl Refusal {
    pub fn new(message: String) -> Self {
        Refusal { message, headings: String::new(), offer: vec![] }
    }

    pub fn with_headings(self, headings: String) -> Self {
        Refusal { headings, ..self }
    }

    pub fn offering(self, offer: impl IntoIterator<Item = Choice>) -> Self {
        Refusal { offer: offer.into_iter().collect(), ..self }
    }

    /// What it offers beyond these choices.
    pub fn new_offer(&self, choices: &Choices) -> Vec<Choice> {
        self.offer.iter().filter(|new| !choices.contains(new)).cloned().collect()
    }
}

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

/// Reads with the user's choices. If that is refused, it reads on with each offer in turn, only
/// so that the error can hold every doubt. A command is offered once it is known to read.
pub fn with_way_on<T>(
    command: &[String],
    has_files: bool,
    choices: &Choices,
    read: impl Fn(Choices) -> Result<T>,
) -> Result<T> {
    let mut error = match read(choices.clone()) {
        Ok(read) => return Ok(read),
        Err(error) => error,
    };
    let mut choices = choices.clone();
    let mut doubts = vec![format!("{error:#}")];
    let mut headings: Vec<String> = vec![];
    let mut words: Vec<String> = command.iter().map(|word| shell_word(word)).collect();
    let mut way_on = None;
    while let Some(refusal) = error.downcast_ref::<Refusal>() {
        if !refusal.headings.is_empty() && !headings.contains(&refusal.headings) {
            headings.push(refusal.headings.clone());
        }
        let offer = refusal.new_offer(&choices);
        if !(1..=MAX_CHOICES_OFFERED).contains(&offer.len()) || doubts.len() > MAX_QUESTIONS {
            if has_files {
                way_on =
                    Some("Mend the file, or use --column NAME=HEADING or --ignore HEADING.".into());
            }
            break;
        }
        let options = Vec::from_iter(offer.iter().map(ToString::to_string)).join(" ");
        offer.into_iter().for_each(|choice| choices.push(choice));
        words.push(options.clone());
        let Err(next) = read(choices.clone()) else {
            let verb = if command.is_empty() { "choose" } else { "run" };
            way_on = Some(format!("If this is what you mean, {verb}:\n  {}", words.join(" ")));
            break;
        };
        doubts.push(format!("Then, with {options}: {next:#}"));
        error = next;
    }
    Err(anyhow!(Vec::from_iter(doubts.into_iter().chain(headings).chain(way_on)).join("\n")))
}
