//! Items with ids, whose indexes outlast the removal of others.

use std::ops::{Index, IndexMut};

use blockroute_core::HashMap;

#[derive(Clone, Debug)]
pub struct Slots<T> {
    items: Vec<Option<T>>,
    indexes: HashMap<String, usize>,
    len: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indexes: HashMap::default(), len: 0 }
    }
}

impl<T> Slots<T> {
    /// The index of the item with this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.indexes.get(id).copied().filter(|&index| self.items[index].is_some())
    }

    /// The index that belongs to an id for good, so that a removed item comes back to its place.
    pub fn reserve(&mut self, id: &str) -> usize {
        if let Some(&index) = self.indexes.get(id) {
            return index;
        }
        self.indexes.insert(id.to_owned(), self.items.len());
        self.items.push(None);
        self.items.len() - 1
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.items.get(index)?.as_ref()
    }

    pub fn replace(&mut self, index: usize, item: Option<T>) -> Option<T> {
        self.len = self.len + usize::from(item.is_some()) - usize::from(self.items[index].is_some());
        std::mem::replace(&mut self.items[index], item)
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the largest index.
    pub fn capacity(&self) -> usize {
        self.items.len()
    }

    /// The indexes in use, ascending.
    pub fn indexes(&self) -> Vec<usize> {
        (0..self.items.len()).filter(|&index| self.items[index].is_some()).collect()
    }
}

impl<T> Index<usize> for Slots<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.get(index).expect("nothing keeps the index of a removed item")
    }
}

impl<T> IndexMut<usize> for Slots<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.items[index].as_mut().expect("nothing keeps the index of a removed item")
    }
}
