//! Rosters nurses or invigilators fairly and as they ask, or explains why there are too few.
//!
//!     cargo run --release --example roster [FILE]
//!
//! `roster.txt` shows the format. Cover, rest, days off and each person's most shifts are rules.
//! Requests and fairness are costs. It is fair to share out the work in proportion to each person's
//! most shifts.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use csp::{Bool, Expr, Model, Status, all_of, sum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_DAYS: usize = 100;
const MAX_STAFF: usize = 100;
const MAX_SHIFTS: usize = 10;
const KEYWORDS: &str = "days, staff, shift, forbid, most-in-a-row, off, wants and avoids";
const WEEK: usize = 7;
/// The cost of each day on which a request is refused.
const REFUSAL_COST: i64 = 1;
/// The cost of each shift by which somebody is over or under their share.
const UNFAIRNESS_COST: i64 = 2;
/// For the roster, and again for an explanation.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Days count from 0 here, and from 1 in files and reports.
#[derive(Default)]
pub struct Ward {
    days: usize,
    staff: Vec<Person>,
    shifts: Vec<Shift>,
    /// Nobody works the second shift on the day after the first.
    forbidden: BTreeSet<(usize, usize)>,
    most_in_a_row: Option<usize>,
    requests: Vec<Request>,
}

struct Person {
    name: String,
    most_shifts: usize,
    days_off: BTreeSet<usize>,
}

struct Shift {
    name: String,
    /// How many work it on each day.
    needs: Vec<usize>,
}

struct Request {
    person: usize,
    day: usize,
    /// `None` stands for any shift.
    shift: Option<usize>,
    is_wanted: bool,
}

/// What a user could change, and so what a shortage can be blamed on.
#[derive(Clone, Copy, Debug)]
enum Rule {
    Cover { day: usize, shift: usize },
    MostShifts { person: usize },
    DayOff { person: usize, day: usize },
    OneShiftADay,
    Forbidden { first: usize, next: usize },
    MostInARow(usize),
}

/// For each person and day, the shift that they work.
type Roster = Vec<Vec<Option<usize>>>;

enum Answer {
    Roster(Status, Roster),
    Shortage { rules: Vec<Rule>, is_minimal: bool },
}

/// For each person, day and shift, whether they work it.
type Works = Vec<Vec<Vec<Bool>>>;

fn shifts_in(days: &[Vec<Bool>]) -> Expr {
    sum(days.iter().flatten().copied())
}

/// Adds the rules to the model, and returns them in the same order.
fn add_rules(model: &mut Model, ward: &Ward, works: &Works) -> Vec<Rule> {
    let mut rules = vec![];
    let mut add = |rule: Rule, condition| {
        model.rule(format!("{rule:?}"), condition);
        rules.push(rule);
    };
    // A conflict does without earlier rules where it can, so the personal ones come first.
    for (person, (own, days)) in ward.staff.iter().zip(works).enumerate() {
        for &day in &own.days_off {
            add(Rule::DayOff { person, day }, sum(&days[day]).eq(0));
        }
    }
    if let Some(most) = ward.most_in_a_row {
        let stretches = works.iter().flat_map(|days| days.windows(most + 1));
        add(Rule::MostInARow(most), all_of(stretches.map(|days| shifts_in(days).le(most as i64))));
    }
    for &(first, next) in &ward.forbidden {
        let pairs = works.iter().flat_map(|days| days.array_windows());
        let rests = pairs.map(|[today, tomorrow]| sum([today[first], tomorrow[next]]).le(1));
        add(Rule::Forbidden { first, next }, all_of(rests));
    }
    add(Rule::OneShiftADay, all_of(works.iter().flatten().map(|day| sum(day).le(1))));
    for (person, (own, days)) in ward.staff.iter().zip(works).enumerate() {
        add(Rule::MostShifts { person }, shifts_in(days).le(own.most_shifts as i64));
    }
    for (shift, Shift { needs, .. }) in ward.shifts.iter().enumerate() {
        for (day, &need) in needs.iter().enumerate() {
            let on_duty = sum(works.iter().map(|days| days[day][shift]));
            add(Rule::Cover { day, shift }, on_duty.eq(need as i64));
        }
    }
    rules
}

fn add_costs(model: &mut Model, ward: &Ward, works: &Works) {
    let refusals = sum(ward.requests.iter().map(|request| {
        let day = &works[request.person][request.day];
        let worked = request.shift.map_or_else(|| sum(day), |shift| day[shift].into());
        if request.is_wanted { 1 - worked } else { worked }
    }));
    let mut unfairness = vec![];
    for (person, days) in works.iter().enumerate() {
        let share = ward.fair_share(person);
        let excess = model.int(0..=ward.needed() as i64);
        model.require((shifts_in(days) - excess).le(*share.end() as i64));
        model.require((shifts_in(days) + excess).ge(*share.start() as i64));
        unfairness.push(excess);
    }
    model.minimise(REFUSAL_COST * refusals + UNFAIRNESS_COST * sum(unfairness));
}

fn solve(ward: &Ward) -> Result<Answer> {
    let mut model = Model::new();
    let mut new_day = || Vec::from_iter(ward.shifts.iter().map(|_| model.bool()));
    let new_person = |_| Vec::from_iter((0..ward.days).map(|_| new_day()));
    let works = Works::from_iter(ward.staff.iter().map(new_person));
    let rules = add_rules(&mut model, ward, &works);
    add_costs(&mut model, ward, &works);

    let outcome = model.solver().time_limit(TIME_LIMIT).solve()?;
    if outcome.status == Status::Infeasible {
        let conflict = model.solver().time_limit(TIME_LIMIT).conflict()?;
        let conflict = conflict.ok_or("there is no roster, but time ran out to explain why")?;
        let rules = conflict.rules.iter().map(|rule| rules[rule.index]).collect();
        return Ok(Answer::Shortage { rules, is_minimal: conflict.minimal });
    }
    let solution =
        outcome.solution.ok_or("time ran out before a roster or a shortage was found")?;
    let shift_on = |day: &Vec<Bool>| day.iter().position(|&works| solution[works.into()] == 1);
    let roster = works.iter().map(|days| days.iter().map(shift_on).collect()).collect();
    Ok(Answer::Roster(outcome.status, roster))
}

impl Ward {
    fn needed(&self) -> usize {
        self.shifts.iter().flat_map(|shift| &shift.needs).sum()
    }

    fn available(&self) -> usize {
        self.staff.iter().map(|person| person.most_shifts).sum()
    }

    /// A person's share of the work, rounded down and up.
    fn fair_share(&self, person: usize) -> RangeInclusive<usize> {
        let available = self.available().max(self.needed()).max(1);
        let weighted = self.needed() * self.staff[person].most_shifts;
        weighted / available..=weighted.div_ceil(available)
    }
}

impl Request {
    fn is_granted(&self, roster: &Roster) -> bool {
        let worked = roster[self.person][self.day];
        let is_worked = worked.is_some() && (self.shift.is_none() || self.shift == worked);
        is_worked == self.is_wanted
    }
}

/// The cost of the roster, if it breaks no rule. This knows nothing of the model.
fn check(ward: &Ward, roster: &Roster) -> Option<i64> {
    for (shift, Shift { needs, .. }) in ward.shifts.iter().enumerate() {
        let on_duty = |day: usize| roster.iter().filter(|days| days[day] == Some(shift)).count();
        if !(0..ward.days).map(on_duty).eq(needs.iter().copied()) {
            return None;
        }
    }
    let mut unfairness = 0;
    for (person, (own, days)) in ward.staff.iter().zip(roster).enumerate() {
        let load = days.iter().flatten().count();
        let longest = days.split(Option::is_none).map(<[_]>::len).max();
        let is_forbidden = |&(first, next): &(usize, usize)| {
            days.array_windows().any(|pair| *pair == [Some(first), Some(next)])
        };
        if load > own.most_shifts
            || own.days_off.iter().any(|&day| days[day].is_some())
            || ward.most_in_a_row.is_some_and(|most| longest > Some(most))
            || ward.forbidden.iter().any(is_forbidden)
        {
            return None;
        }
        let share = ward.fair_share(person);
        unfairness += load.abs_diff(load.clamp(*share.start(), *share.end()));
    }
    let refusals = ward.requests.iter().filter(|request| !request.is_granted(roster)).count();
    Some(REFUSAL_COST * refusals as i64 + UNFAIRNESS_COST * unfairness as i64)
}

/// A row for each person, and then the requests that are refused.
fn table(ward: &Ward, roster: &Roster) -> String {
    // Shifts are cut to as few letters as tell them apart.
    let is_enough = |&width: &usize| {
        let cut = ward.shifts.iter().map(|shift| format!("{:.width$}", shift.name));
        BTreeSet::from_iter(cut).len() == ward.shifts.len()
    };
    let digits = ward.days.to_string().len();
    let width = (digits..).find(is_enough).unwrap_or(digits);
    let margin = ward.staff.iter().map(|person| person.name.chars().count()).fold(3, usize::max);

    let numbers = String::from_iter((1..=ward.days).map(|day| format!(" {day:width$}")));
    let mut text = format!("{:margin$}{numbers}  shifts  fair\n", "day");
    for (person, days) in roster.iter().enumerate() {
        text += &format!("{:margin$}", ward.staff[person].name);
        for shift in days {
            text += &format!(" {:>width$.width$}", shift.map_or("·", |s| &ward.shifts[s].name));
        }
        let load = days.iter().flatten().count();
        text += &format!("  {load:6}  {:>4}\n", span(ward.fair_share(person)));
    }
    for request in ward.requests.iter().filter(|request| !request.is_granted(roster)) {
        let name = &ward.staff[request.person].name;
        let verb = if request.is_wanted { "wants" } else { "avoids" };
        let shift = request.shift.map_or("work", |shift| &ward.shifts[shift].name);
        text += &format!("Refused: {name} {verb} {shift} on day {}\n", request.day + 1);
    }
    text
}

fn span(range: RangeInclusive<usize>) -> String {
    let (first, last) = range.into_inner();
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// As in "days 1-3, 7".
fn day_list(days: &[usize]) -> String {
    let runs = days.chunk_by(|day, next| day + 1 == *next);
    let spans = Vec::from_iter(runs.map(|run| span(run[0] + 1..=run[0] + run.len())));
    format!("{} {}", if days.len() == 1 { "day" } else { "days" }, spans.join(", "))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A conflict can have a hundred rules, so those that are alike share a line.
fn explanation(ward: &Ward, rules: &[Rule]) -> String {
    let mut days_by_shift_and_need = BTreeMap::<_, Vec<_>>::new();
    let mut names_by_most = BTreeMap::<_, Vec<_>>::new();
    let mut days_off_by_person = BTreeMap::<_, Vec<_>>::new();
    let mut rest = vec![];
    let mut needed = 0;
    for &rule in rules {
        match rule {
            Rule::Cover { day, shift } => {
                let need = ward.shifts[shift].needs[day];
                needed += need;
                days_by_shift_and_need.entry((shift, need)).or_default().push(day);
            }
            Rule::MostShifts { person } => {
                let Person { name, most_shifts, .. } = &ward.staff[person];
                names_by_most.entry(*most_shifts).or_default().push(name.as_str());
            }
            Rule::DayOff { person, day } => days_off_by_person.entry(person).or_default().push(day),
            Rule::OneShiftADay => rest.push("two shifts in a day".to_string()),
            Rule::Forbidden { first, next } => {
                let [first, next] = [first, next].map(|shift| &ward.shifts[shift].name);
                rest.push(format!("{next} on the day after {first}"));
            }
            Rule::MostInARow(most) => rest.push(format!("over {} in a row", counted(most, "day"))),
        }
    }

    let mut text =
        format!("A staff of {} must fill {}:\n", ward.staff.len(), counted(needed, "shift"));
    for ((shift, need), days) in days_by_shift_and_need {
        text += &format!("  {} needs {need} on {}\n", ward.shifts[shift].name, day_list(&days));
    }
    let mut limits = String::new();
    for (most, names) in names_by_most {
        limits += &format!("  {} may work at most {}", names.join(", "), counted(most, "shift"));
        if names.len() > 1 {
            limits += &format!(" each, which makes {}", most * names.len());
        }
        limits += "\n";
    }
    for (person, days) in days_off_by_person {
        limits += &format!("  {} is off on {}\n", ward.staff[person].name, day_list(&days));
    }
    limits.extend(rest.iter().map(|what| format!("  nobody works {what}\n")));
    if !limits.is_empty() {
        text += &format!("But:\n{limits}");
    }
    // A conflict has only as many shifts as prove a shortage, and the whole may be worse.
    if ward.needed() > ward.available() {
        let needed = counted(ward.needed(), "shift");
        text += &format!(
            "In all, the roster has {needed} and the staff may work {}.\n",
            ward.available()
        );
    }
    text
}

fn number(word: &str, range: RangeInclusive<usize>) -> Result<usize> {
    match word.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("{word:?} is not a number from {} to {}", range.start(), range.end()))?,
    }
}

fn is_same(name: &str, other: &str) -> bool {
    name.to_lowercase() == other.to_lowercase()
}

impl Ward {
    fn person(&self, name: &str) -> Result<usize> {
        let found = self.staff.iter().position(|person| is_same(&person.name, name));
        Ok(found.ok_or(format!("there is no `staff {name}` above"))?)
    }

    fn shift(&self, name: &str) -> Result<usize> {
        let found = self.shifts.iter().position(|shift| is_same(&shift.name, name));
        Ok(found.ok_or(format!("there is no `shift {name}` above"))?)
    }

    /// Reads `3` or `3-5`.
    fn day_range(&self, word: &str) -> Result<RangeInclusive<usize>> {
        let (first, last) = word.split_once(['-', '–']).unwrap_or((word, word));
        let first = number(first, 1..=self.days)?;
        Ok(first - 1..=number(last, first..=self.days)? - 1)
    }

    fn add_person(&mut self, name: &str, most_shifts: &str) -> Result<()> {
        if self.person(name).is_ok() {
            Err(format!("{name} is listed twice"))?;
        }
        if self.staff.len() == MAX_STAFF {
            Err(format!("there are over {MAX_STAFF} staff"))?;
        }
        let most_shifts = number(most_shifts, 0..=MAX_DAYS)?;
        self.staff.push(Person { name: name.into(), most_shifts, days_off: BTreeSet::new() });
        Ok(())
    }

    fn add_shift(&mut self, name: &str, needs: &[&str]) -> Result<()> {
        if self.shift(name).is_ok() {
            Err(format!("{name} is listed twice"))?;
        }
        if self.shifts.len() == MAX_SHIFTS {
            Err(format!("there are over {MAX_SHIFTS} shifts"))?;
        }
        let needs = needs.iter().map(|need| number(need, 0..=MAX_STAFF));
        let needs = needs.collect::<Result<Vec<_>>>()?;
        if ![1, WEEK, self.days].contains(&needs.len()) {
            let count = needs.len();
            Err(format!("{name} has {count} numbers: give one, or one for each weekday or day"))?;
        }
        let needs = needs.into_iter().cycle().take(self.days).collect();
        self.shifts.push(Shift { name: name.into(), needs });
        Ok(())
    }

    fn add(&mut self, keyword: &str, words: &[&str]) -> Result<()> {
        match (keyword, words) {
            ("days", [_]) if self.days > 0 => Err("`days` is given twice")?,
            ("days", [days]) => self.days = number(days, 1..=MAX_DAYS)?,
            ("shift" | "off" | "wants" | "avoids", _) if self.days == 0 => {
                Err("there is no `days NUMBER` above")?;
            }
            ("staff", [name, most_shifts]) => self.add_person(name, most_shifts)?,
            ("shift", [name, needs @ ..]) => self.add_shift(name, needs)?,
            ("forbid", [first, next]) => {
                self.forbidden.insert((self.shift(first)?, self.shift(next)?));
            }
            ("most-in-a-row", [_]) if self.most_in_a_row.is_some() => {
                Err("`most-in-a-row` is given twice")?;
            }
            ("most-in-a-row", [most]) => self.most_in_a_row = Some(number(most, 1..=MAX_DAYS)?),
            ("off", [name, ranges @ ..]) if !ranges.is_empty() => {
                let person = self.person(name)?;
                for range in ranges {
                    let days = self.day_range(range)?;
                    self.staff[person].days_off.extend(days);
                }
            }
            ("wants" | "avoids", [name, days, shift @ ..]) if shift.len() <= 1 => {
                let person = self.person(name)?;
                let shift = shift.first().map(|name| self.shift(name)).transpose()?;
                let is_wanted = keyword == "wants";
                for day in self.day_range(days)? {
                    self.requests.push(Request { person, day, shift, is_wanted });
                }
            }
            ("days" | "most-in-a-row", _) => Err(format!("expected `{keyword} NUMBER`"))?,
            ("staff", _) => Err("expected `staff NAME MOST-SHIFTS`, with a name of one word")?,
            ("shift", _) => Err("expected `shift NAME NEED`")?,
            ("forbid", _) => Err("expected `forbid SHIFT NEXT`")?,
            ("off", _) => Err("expected `off NAME DAYS`, with days such as 3 or 3-5")?,
            ("wants" | "avoids", _) => Err(format!("expected `{keyword} NAME DAYS [SHIFT]`"))?,
            _ => Err(format!("{keyword:?} is none of {KEYWORDS}"))?,
        }
        Ok(())
    }

    pub fn read(text: &str) -> Result<Self> {
        let mut ward = Ward::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let words = line.split(|c: char| c.is_whitespace() || c == ',');
            let words = words.filter(|word| !word.is_empty()).take_while(|w| !w.starts_with('#'));
            if let [keyword, words @ ..] = &Vec::from_iter(words)[..] {
                let added = ward.add(&keyword.to_lowercase(), words);
                added.map_err(|fault| format!("line {number}: {fault}"))?;
            }
        }
        ward.staff.first().ok_or("there is no `staff NAME MOST-SHIFTS`")?;
        ward.shifts.first().ok_or("there is no `shift NAME NEED`")?;
        Ok(ward)
    }
}

fn report(text: &str) -> Result<String> {
    let ward = Ward::read(text)?;
    match solve(&ward)? {
        Answer::Roster(status, roster) => {
            let cost = check(&ward, &roster).ok_or("the roster breaks a rule")?;
            Ok(format!("{status:?}: cost {cost}\n{}", table(&ward, &roster)))
        }
        Answer::Shortage { rules, is_minimal } => {
            let caveat = if is_minimal { "" } else { "Time ran out, so fewer rules may do.\n" };
            Ok(format!("Infeasible: too few staff\n{}{caveat}", explanation(&ward, &rules)))
        }
    }
}

fn input() -> Result<String> {
    let Some(path) = env::args_os().nth(1) else { return Ok(include_str!("roster.txt").into()) };
    Ok(fs::read_to_string(&path).map_err(|fault| format!("{}: {fault}", path.display()))?)
}

fn main() -> ExitCode {
    match input().and_then(|text| report(&text)) {
        Ok(report) => {
            print!("{report}");
            ExitCode::SUCCESS
        }
        Err(fault) => {
            eprintln!("error: {fault}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
#[path = "tests/roster.rs"]
mod tests;
