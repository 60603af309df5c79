//! Adds suggested rows to the data file, while a run or its owner may be writing to it too.

use crate::data_file::{DataFile, Rescue};
use crate::{Campaign, Outcome, Result, Suggestion};

impl Campaign {
    /// Suggests rows and adds them to the data file, which it creates if need be.
    pub fn append(&self, count: usize) -> Result<Suggestion> {
        let mut file = DataFile::new(&self.data);
        file.check_closed()?;
        // A busy run would change the file faster than rows are suggested, so it has to wait.
        file.keep_lock()?;
        let mut table = self.parse(file.read()?)?;
        let mut suggestion = self.suggest_after(&table, count)?;
        if suggestion.points.is_empty() {
            return Ok(suggestion);
        }
        // Other programs heed no lock. The same rows are added to whatever they have saved.
        for _ in 0..DataFile::ATTEMPTS {
            suggestion.points.iter().for_each(|point| table.push(point, Outcome::Pending));
            // A number in a cell that is formatted as a date would make the file unreadable.
            self.parse(table.as_bytes())?;
            if file.replace(table.as_bytes())? && file.rescue_late_edit()? != Rescue::Whole {
                suggestion.parted_links = file.take_parted_links();
                return Ok(suggestion);
            }
            table = self.parse(file.read()?)?;
        }
        Err(file.keeps_changing())
    }
}
