//! Many short lists in one allocation.

use std::ops::Index;

pub struct Lists<T> {
    items: Vec<T>,
    /// List `i` lies from `starts[i]` up to `starts[i + 1]`.
    starts: Vec<u32>,
}

impl<T: Copy> Lists<T> {
    pub fn new() -> Self {
        Lists { items: vec![], starts: vec![0] }
    }

    /// From items that each name their list, which is below `lists`.
    pub fn grouped(lists: usize, named: &[(u32, T)]) -> Self {
        let mut starts = vec![0; lists + 1];
        named.iter().for_each(|&(list, _)| starts[list as usize] += 1);
        (0..lists).for_each(|list| starts[list + 1] += starts[list]);
        let mut items = Vec::from_iter(named.iter().map(|&(_, item)| item));
        for &(list, item) in named.iter().rev() {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        }
        Lists { items, starts }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
