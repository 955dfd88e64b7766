//! Lays out a chip: places its parts for the least wire, and then routes the wires on layers above
//! the parts.
//!
//!     cargo run --release --example chip [FILE] > chip.svg
//!
//! `chip.txt` shows the format.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use csp::{Model, Status, Var, any_of, sum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Across and down.
type Point = [i64; 2];
/// Across, down and the layer. Pins are on layer 0.
type Cell = [i64; 3];

const MAX_ITEMS: usize = 100;
const MAX_CELLS: i64 = 10_000;
const TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Chip {
    size: Cell,
    parts: Vec<Part>,
    /// Each joins two pins: a part, and a square of that part.
    nets: Vec<[(usize, Point); 2]>,
}

struct Part {
    name: String,
    size: Point,
    fixed: Option<Point>,
}

/// The corner of each part, for the least distance between the pins of the nets.
fn place(chip: &Chip) -> Result<(Status, Vec<Point>)> {
    let mut model = Model::new();
    let mut corner = vec![];
    for part in &chip.parts {
        let own = [0, 1].map(|axis| model.int(0..=chip.size[axis] - part.size[axis]));
        if let Some([x, y]) = part.fixed {
            model.require(own[0].eq(x) & own[1].eq(y));
        }
        corner.push(own);
    }
    let before = |a: usize, b: usize, axis: usize| {
        corner[b][axis].ge(corner[a][axis] + chip.parts[a].size[axis])
    };
    for b in 0..corner.len() {
        for a in 0..b {
            model.require(any_of([
                before(a, b, 0),
                before(b, a, 0),
                before(a, b, 1),
                before(b, a, 1),
            ]));
        }
    }
    let length = |[(a, at_a), (b, at_b)]: [(usize, Point); 2]| {
        sum([0, 1].map(|axis| (corner[a][axis] + at_a[axis] - corner[b][axis] - at_b[axis]).abs()))
    };
    model.minimise(sum(chip.nets.iter().copied().map(length)));

    let outcome = model.solver().time_limit(TIME_LIMIT).solve()?;
    let solution = outcome.solution.ok_or(format!("no placement: {:?}", outcome.status))?;
    Ok((outcome.status, corner.iter().map(|own| own.map(|var| solution[var])).collect()))
}

/// The net that each cell of a wire belongs to, with as few cells as can be.
fn route(chip: &Chip, corners: &[Point]) -> Result<(Status, BTreeMap<Cell, usize>)> {
    const FREE: i64 = -1;
    let mut model = Model::new();
    let owner = BTreeMap::<Cell, Var>::from_iter(
        chip.cells().map(|cell| (cell, model.int(FREE..chip.nets.len() as i64))),
    );
    let mut lengths = vec![];
    for (net, pins) in (0..).zip(chip.pins(corners)) {
        // A shortest wire never touches itself: its pins have one neighbour, and the rest two.
        for (&cell, own) in &owner {
            let around = sum(neighbours(cell).filter_map(|next| Some(owner.get(&next)?.eq(net))));
            let is_pin = pins.contains(&cell);
            model.require(if is_pin {
                own.eq(net) & around.eq(1)
            } else {
                own.ne(net) | around.eq(2)
            });
        }
        // No wire beats the direct way. Saying so lets the search prove its best at once.
        let length = model.int(distance(pins) + 1..=owner.len() as i64);
        model.require(length.eq(sum(owner.values().map(|own| own.eq(net)))));
        lengths.push(length);
    }
    model.minimise(sum(lengths));

    let outcome = model.solver().time_limit(TIME_LIMIT).solve()?;
    let solution = outcome.solution.ok_or(format!("no routing: {:?}", outcome.status))?;
    let wires =
        owner.iter().filter_map(|(&cell, &own)| Some((cell, solution[own].try_into().ok()?)));
    Ok((outcome.status, wires.collect()))
}

fn neighbours([x, y, z]: Cell) -> impl Iterator<Item = Cell> {
    [-1, 1].into_iter().flat_map(move |step| [[x + step, y, z], [x, y + step, z], [x, y, z + step]])
}

fn distance([a, b]: [Cell; 2]) -> i64 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

impl Chip {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        let [width, height, layers] = self.size;
        (0..width * height * layers)
            .map(move |n| [n % width, n / width % height, n / width / height])
    }

    fn pins(&self, corners: &[Point]) -> impl Iterator<Item = [Cell; 2]> {
        let pin = |(part, [x, y]): (usize, Point)| [corners[part][0] + x, corners[part][1] + y, 0];
        self.nets.iter().map(move |net| net.map(pin))
    }

    /// Paints the parts square by square. This knows nothing of the model.
    fn is_placed(&self, corners: &[Point]) -> bool {
        let mut free = BTreeSet::from_iter(self.cells().map(|[x, y, _]| [x, y]));
        self.parts.iter().zip(corners).all(|(&Part { size: [w, h], fixed, .. }, &[x, y])| {
            fixed.is_none_or(|fixed| fixed == [x, y])
                && (0..w * h).all(|n| free.remove(&[x + n % w, y + n / w]))
        })
    }

    /// Floods each wire from one pin, to see that it reaches the other.
    fn is_routed(&self, corners: &[Point], wires: &BTreeMap<Cell, usize>) -> bool {
        let mut dry = wires.clone();
        self.pins(corners).enumerate().all(|(net, [from, to])| {
            let mut front = vec![from];
            while let Some(cell) = front.pop() {
                if dry.get(&cell) == Some(&net) && dry.remove(&cell).is_some() {
                    front.extend(neighbours(cell));
                }
            }
            wires.get(&to) == Some(&net) && !dry.contains_key(&to)
        })
    }

    fn picture(&self, corners: &[Point], wires: &BTreeMap<Cell, usize>) -> String {
        let [width, height, _] = self.size.map(|side| 40 * side);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' font-size='11' stroke-linecap='round'>\n<rect width='100%' height='100%' fill='#f4f1e8'/>\n"
        );
        let mut labels =
            String::from("<g stroke='#cfd8e3' stroke-width='3' paint-order='stroke'>\n");
        for (part, corner) in self.parts.iter().zip(corners) {
            let ([x, y], [w, h]) =
                (corner.map(|at| 40 * at + 2), part.size.map(|side| 40 * side - 4));
            let name = part.name.replace('&', "&amp;").replace('<', "&lt;");
            svg += &format!(
                "<rect x='{x}' y='{y}' width='{w}' height='{h}' rx='3' fill='#cfd8e3' stroke='#456'/>\n"
            );
            labels += &format!("<text x='{x}' y='{y}' dx='3' dy='11'>{name}</text>\n");
        }
        let line = |[a, b]: [Cell; 2], colour: &str, width: i64| {
            let [x, y, to_x, to_y] = [a[0], a[1], b[0], b[1]].map(|at| 40 * at + 22);
            format!("<path d='M{x} {y}L{to_x} {to_y}' stroke='{colour}' stroke-width='{width}'/>\n")
        };
        svg.extend(self.pins(corners).flatten().map(|pin| line([pin; 2], "#222", 15)));
        for cell in self.cells().filter(|cell| wires.contains_key(cell)) {
            let joined =
                neighbours(cell).filter(|next| *next > cell && wires.get(next) == wires.get(&cell));
            for next in joined {
                let colour = ["#c8401e", "#1d5fb0", "#2a8a3e"][next[2] as usize % 3];
                svg += &line([cell, next], colour, if next[2] > cell[2] { 11 } else { 5 });
            }
        }
        svg + &labels + "</g></svg>\n"
    }

    fn add(&mut self, words: &[&str]) -> Result<()> {
        let number = |word: &str| word.parse::<u8>().map(i64::from).or(Err("expected 0 to 255"));
        let point = |x, y| Ok::<_, &str>([number(x)?, number(y)?]);
        let find = |name| self.parts.iter().position(|part| part.name == name);
        let pin = |name, x, y| -> Result<(usize, Point)> {
            let (part, at) = (find(name).ok_or(format!("there is no part {name}"))?, point(x, y)?);
            let is_inside = (0..2).all(|axis| at[axis] < self.parts[part].size[axis]);
            let is_free = is_inside && !self.nets.as_flattened().contains(&(part, at));
            Ok(is_free
                .then_some((part, at))
                .ok_or("a pin is a square of its part, with one net")?)
        };
        match *words {
            [] => {}
            _ if self.parts.len().max(self.nets.len()) == MAX_ITEMS => {
                Err("too many parts or nets")?
            }
            ["chip", width, height, layers] => {
                self.size = [number(width)?, number(height)?, number(layers)?]
            }
            ["part", name, ..] if find(name).is_some() => Err("this is listed twice")?,
            ["part", name, width, height, ref rest @ ..] if matches!(rest, [] | ["at", _, _]) => {
                let fixed = rest.get(1..3).map(|at| point(at[0], at[1])).transpose()?;
                self.parts.push(Part { name: name.into(), size: point(width, height)?, fixed });
            }
            ["net", a, ax, ay, b, bx, by] if a != b => {
                self.nets.push([pin(a, ax, ay)?, pin(b, bx, by)?])
            }
            _ => Err(
                "expected `chip W H LAYERS`, `part NAME W H [at X Y]` or `net PART X Y OTHER X Y`",
            )?,
        }
        Ok(())
    }

    pub fn read(text: &str) -> Result<Self> {
        let mut chip = Chip::default();
        for (number, line) in (1..).zip(text.lines()) {
            let words = Vec::from_iter(line.split_whitespace().take_while(|w| !w.starts_with('#')));
            chip.add(&words).map_err(|fault| format!("line {number}: {fault}"))?;
        }
        let is_sized = (1..=MAX_CELLS).contains(&chip.size.iter().product());
        Ok(is_sized.then_some(chip).ok_or(format!("a chip has 1 to {MAX_CELLS} cells"))?)
    }
}

/// A summary, and the picture.
fn report(text: &str) -> Result<(String, String)> {
    let chip = Chip::read(text)?;
    let (placed, corners) = place(&chip)?;
    let (routed, wires) = route(&chip, &corners)?;
    let is_valid = chip.is_placed(&corners) && chip.is_routed(&corners, &wires);
    is_valid.then_some(()).ok_or("the layout breaks a rule")?;
    let (direct, length) =
        (chip.pins(&corners).map(distance).sum::<i64>(), wires.len() - chip.nets.len());
    let summary =
        format!("{placed:?} placement: distance {direct}. {routed:?} routing: length {length}.");
    Ok((summary, chip.picture(&corners, &wires)))
}

fn main() -> Result<()> {
    let text =
        env::args().nth(1).map_or(Ok(include_str!("chip.txt").into()), fs::read_to_string)?;
    let (summary, picture) = report(&text)?;
    eprintln!("{summary}");
    print!("{picture}");
    Ok(())
}

#[cfg(test)]
#[path = "tests/chip.rs"]
mod tests;
