//! A log as a document. Each dump is a [`FunctionView`], so hover, navigation, hints and the graph
//! need nothing of their own. What concerns the whole log is here, and reads as few dumps as it can.

mod diagnostics;
pub(super) mod outline;
mod reports;

pub(super) use diagnostics::diagnostics;

use super::{FunctionView, Snapshot};
use crate::base::Span;
use crate::db;
use crate::syntax::log::{Log, MAX_LOG_BYTES};

/// How much of a log one request reads. A dump that has been read takes about ten times its size.
pub(crate) const MAX_BYTES_READ: u32 = 4 << 20;

impl Snapshot {
    /// Nothing unless the file is one of llc's logs.
    pub fn log(&self) -> Option<&Log> {
        db::log(&self.db, self.file).as_ref().filter(|_| self.text().len() <= MAX_LOG_BYTES)
    }

    /// By its index in the log. Nothing if it is larger than any file of MIR may be.
    pub(super) fn dump(&self, index: usize) -> Option<FunctionView<'_>> {
        let dump = self.log()?.dumps.get(index)?;
        let section = *self.sections().get(dump.run as usize)?;
        let text = &self.text()[dump.span];
        if text.len() > super::MAX_FILE_BYTES || db::SizeLimit::FUNCTION.exceeded_by(text).is_some()
        {
            return None;
        }
        let unit = db::dump_unit(&self.db, db::chosen_setup(&self.db, section), index)?;
        Some(FunctionView::new(&self.db, unit))
    }

    /// The functions or dumps that meet `range`. Of very many dumps, only the first are read.
    pub(super) fn functions_or_dumps_in(
        &self,
        range: Span,
    ) -> impl Iterator<Item = FunctionView<'_>> {
        self.functions_in(range).chain(self.dumps_in(range))
    }

    fn dumps_in(&self, range: Span) -> impl Iterator<Item = FunctionView<'_>> {
        self.log().into_iter().flat_map(move |log| {
            let is_near = move |&index: &usize| {
                log.dumps[index].span.start.saturating_sub(range.start) < MAX_BYTES_READ
            };
            log.dumps_in(range).take_while(is_near).filter_map(|index| self.dump(index))
        })
    }

    /// The functions of a file of MIR, or each function's last dump in a log.
    pub fn final_functions(&self) -> impl Iterator<Item = FunctionView<'_>> {
        let dumps = self.log().into_iter().flat_map(|log| log.dumps.iter().enumerate());
        let last = dumps.filter(|(_, dump)| dump.next.is_none());
        self.functions().chain(last.filter_map(|(index, _)| self.dump(index)))
    }
}
