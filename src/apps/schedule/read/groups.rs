//! Tasks that links join into groups.

/// Union-find. Each task leads to a later one of its group, and the last to itself.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(tasks: usize) -> Self {
        Groups((0..tasks).collect())
    }

    pub fn last(&mut self, mut task: usize) -> usize {
        while self.0[task] != task {
            self.0[task] = self.0[self.0[task]];
            task = self.0[task];
        }
        task
    }

    pub fn unite(&mut self, first: usize, second: usize) {
        let [first, second] = [first, second].map(|task| self.last(task));
        self.0[first.min(second)] = first.max(second);
    }
}
