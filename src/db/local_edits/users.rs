//! Which machine functions must be read again after an edit to the IR module.

use rustc_hash::FxHashMap;

use super::module::{difference, edited_globals};
use super::patches::indices_by_name;
use crate::db::{Db, Section, ir_module};
use crate::syntax::ir::Symbol;
use crate::syntax::named_symbols::{has_bare_names, named_symbols};

/// Each is read and checked again at once, on one core.
const MOST_AFFECTED: usize = 64;

/// Their indices among the split functions. Nothing if there are too many.
pub(super) fn affected_functions<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<Vec<usize>> {
    let difference = difference(db, section)?;
    let namesakes = |name| indices_by_name(db, section).get(name);
    let mut lists: Vec<_> = difference.functions.keys().filter_map(namesakes).collect();
    if let Some(globals) = edited_globals(db, section) {
        // One intrinsic excuses every `@llvm.` name, and a numbered function excuses an empty `name:`.
        if globals.has_intrinsics != ir_module(db, section).as_ref()?.globals.has_intrinsics
            || difference.symbols.iter().any(is_numbered)
        {
            return None;
        }
        let users = users(db, section);
        lists.extend(difference.symbols.iter().filter_map(|symbol| users.by_symbol.get(&symbol)));
        lists.push(&users.of_any_symbol);
    }
    let count: usize = lists.iter().map(|list| list.len()).sum();
    (count <= MOST_AFFECTED).then(|| lists.into_iter().flatten().copied().collect())
}

fn is_numbered(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Value(name) if name.bytes().all(|byte| byte.is_ascii_digit()))
}

#[derive(Default, PartialEq, Eq)]
struct Users {
    by_symbol: FxHashMap<Symbol, Vec<usize>>,
    /// They have names that a search cannot find, or an undefined one, for which any other may be
    /// suggested.
    of_any_symbol: Vec<usize>,
}

#[salsa::tracked]
fn users<'db>(db: &'db dyn Db, section: Section<'db>) -> Users {
    let mut users = Users::default();
    let Some(module) = ir_module(db, section) else { return users };
    for (index, function) in section.split_functions(db).iter().enumerate() {
        let mut uses_any = has_bare_names(function.text(db));
        let own = function.name(db).clone().map(Symbol::Value);
        for symbol in named_symbols(function.text(db)).chain(own) {
            uses_any |= matches!(symbol, Symbol::Value(_)) && !module.globals.has(&symbol);
            let list = users.by_symbol.entry(symbol).or_default();
            list.extend(Some(index).filter(|_| list.last() != Some(&index)));
        }
        users.of_any_symbol.extend(uses_any.then_some(index));
    }
    users
}
