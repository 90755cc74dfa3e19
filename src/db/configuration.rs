//! The distinct ways in which a section's RUN lines set llc up. Lines that differ only in what llc
//! prints share one, and so share all the work of checking.

use rustc_hash::FxHashMap;

use super::target_choice::TargetRequest;
use super::{Db, Section, run_lines};
use crate::syntax::lit::LlcCall;

#[salsa::tracked]
pub(crate) struct Configuration<'db> {
    #[returns(copy)]
    pub section: Section<'db>,
    /// Its place in [`configurations`].
    #[returns(copy)]
    pub index: usize,
    #[tracked]
    pub request: TargetRequest,
    /// The places in [`calls`] of those that have it.
    #[tracked]
    #[returns(deref)]
    pub calls: Vec<usize>,
}

/// The calls of llc that read the section.
pub(crate) fn calls<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<&'db LlcCall> {
    run_lines(db, section.file(db)).calls_for(section.part(db).as_deref())
}

/// The call that hovers and edits follow, and its place in [`calls`].
pub(crate) fn chosen_call<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<(usize, &'db LlcCall)> {
    let calls = calls(db, section);
    let chosen = section.file(db).settings(db).run_line;
    let index = chosen.filter(|&index| index < calls.len()).unwrap_or(0);
    Some((index, calls.get(index)?))
}

/// The first is that of [`chosen_call`], or stands for no RUN line at all.
#[salsa::tracked(returns(deref))]
pub(crate) fn configurations<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Vec<Configuration<'db>> {
    let Some((chosen, _)) = chosen_call(db, section) else {
        let request = TargetRequest::new(db, section, None);
        return vec![Configuration::new(db, section, 0, request, Vec::new())];
    };
    let request = |call| TargetRequest::new(db, section, Some(call));
    let requests: Vec<_> = calls(db, section).into_iter().map(request).collect();
    let mut places = FxHashMap::from_iter([(requests[chosen].without_output_options(), 0)]);
    let mut distinct = vec![(&requests[chosen], Vec::new())];
    for (index, request) in requests.iter().enumerate() {
        let place = match index == chosen {
            true => 0,
            false => *places.entry(request.without_output_options()).or_insert(distinct.len()),
        };
        if place == distinct.len() {
            distinct.push((request, Vec::new()));
        }
        distinct[place].1.push(index);
    }
    let create = |(index, (request, calls)): (_, (&TargetRequest, _))| {
        Configuration::new(db, section, index, request.clone(), calls)
    };
    distinct.into_iter().enumerate().map(create).collect()
}

/// That of the first configuration.
pub(crate) fn target_request<'db>(db: &'db dyn Db, section: Section<'db>) -> &'db TargetRequest {
    configurations(db, section)[0].request(db)
}
