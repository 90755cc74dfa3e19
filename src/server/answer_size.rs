//! Keeps answers to a size that the server can hold: each item takes kilobytes on its way to JSON.

/// A list to look at is cut to this length. Edits and graphs are refused beyond it.
pub(super) const MAX_ITEMS: usize = 100_000;

/// What is left of one answer's allowance.
pub(super) struct Room(usize);

impl Room {
    pub fn new() -> Room {
        Room(MAX_ITEMS)
    }

    /// Drops the items that do not fit.
    pub fn cut<T>(&mut self, items: &mut Vec<T>) {
        items.truncate(self.0);
        self.0 -= items.len();
    }

    /// For what is of no use in part. `what` names the items, in the plural.
    pub fn reserve(&mut self, count: usize, what: &str) -> Result<(), String> {
        self.0 = self.0.checked_sub(count).ok_or_else(|| {
            format!("{count} {what} are too many to send; an answer holds {MAX_ITEMS}")
        })?;
        Ok(())
    }
}
