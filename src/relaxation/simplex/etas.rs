//! A product of eta matrices: each is the identity, but for one column. Triangular factors and
//! changes of basis all have this form.

/// A nonzero of a sparse vector: its index and its value.
pub type Entry = (u32, f64);

/// Smaller values are rounding errors, and would only spread.
pub const NEGLIGIBLE: f64 = 1e-13;

#[derive(Clone, Copy)]
struct Eta {
    pivot: u32,
    /// One over the diagonal entry.
    inverse: f64,
    /// Where the other entries lie.
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Etas {
    etas: Vec<Eta>,
    entries: Vec<Entry>,
}

impl Etas {
    pub fn len(&self) -> usize {
        self.etas.len()
    }

    /// About the steps that one solve takes.
    pub fn size(&self) -> usize {
        self.etas.len() + self.entries.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.etas.truncate(len);
        self.entries.truncate(self.etas.last().map_or(0, |eta| eta.end as usize));
    }

    pub fn push(&mut self, pivot: usize, diagonal: f64, others: impl IntoIterator<Item = Entry>) {
        let start = self.entries.len() as u32;
        self.entries.extend(others.into_iter().filter(|entry| entry.1.abs() > NEGLIGIBLE));
        let end = self.entries.len() as u32;
        if start < end || diagonal != 1.0 {
            self.etas.push(Eta { pivot: pivot as u32, inverse: 1.0 / diagonal, start, end });
        }
    }

    fn entries(&self, eta: &Eta) -> &[Entry] {
        &self.entries[eta.start as usize..eta.end as usize]
    }

    /// Divides a vector by the product.
    pub fn solve(&self, vector: &mut [f64]) {
        for eta in &self.etas {
            let value = vector[eta.pivot as usize];
            if value.abs() > NEGLIGIBLE {
                let value = value * eta.inverse;
                vector[eta.pivot as usize] = value;
                for &(index, entry) in self.entries(eta) {
                    vector[index as usize] -= entry * value;
                }
            }
        }
    }

    /// Divides a vector by the transposed product.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for eta in self.etas.iter().rev() {
            let known = dot(self.entries(eta), vector);
            let own = &mut vector[eta.pivot as usize];
            *own = (*own - known) * eta.inverse;
        }
    }
}

fn dot(sparse: &[Entry], dense: &[f64]) -> f64 {
    // Two sums, so that each addition need not wait for the last.
    let product = |&(index, value): &Entry| value * dense[index as usize];
    let (pairs, last) = sparse.as_chunks();
    let mut sums = [last.iter().map(product).sum(), 0.0];
    for [first, second] in pairs {
        sums[0] += product(first);
        sums[1] += product(second);
    }
    sums[0] + sums[1]
}

/// `dense += factor · sparse`.
pub fn add_multiple(dense: &mut [f64], factor: f64, sparse: &[Entry]) {
    for &(index, value) in sparse {
        dense[index as usize] += factor * value;
    }
}
