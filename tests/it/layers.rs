//! Each layer of `src/` uses only the layers before it.

use crate::support::{assert_none, files_under, read, repository};

/// `cli` comes last because it starts the server.
const LAYERS: [&str; 11] = [
    "base", "syntax", "tables", "model", "analysis", "checks", "db", "ide", "tools", "server",
    "cli",
];

#[test]
fn imports_point_to_earlier_layers() {
    let mut problems = Vec::new();
    for path in files_under("src", "rs") {
        let relative = path.strip_prefix(repository("src")).unwrap();
        let top = relative.with_extension("").iter().next().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main", "fuzz"].contains(&&*top) {
            continue;
        }
        let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
        let own = rank(&top).unwrap_or_else(|| panic!("{} is in no layer", path.display()));
        let code = product_code(relative.to_str().unwrap(), &read(&path));
        for used in crate_modules(&code).into_iter().filter(|used| rank(used) > Some(own)) {
            problems.push(format!("src/{} uses the later layer `{used}`", relative.display()));
        }
        if top != "server" && ["lsp_types", "tower_lsp"].iter().any(|name| code.contains(name)) {
            problems.push(format!("src/{} uses the protocol's types", relative.display()));
        }
    }
    assert_none(&problems);
}

/// A file without its comments and unit tests, which may drive a layer through a later one.
fn product_code(path: &str, source: &str) -> String {
    if path.ends_with("tests.rs") {
        return String::new();
    }
    let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path from the crate's root, those in `crate::{a, b::c}` included.
fn crate_modules(code: &str) -> Vec<&str> {
    fn first_name(path: &str) -> &str {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        modules.push(first_name(path));
        let mut depth = 0;
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => modules.push(first_name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    modules.retain(|name| !name.is_empty());
    modules
}

#[test]
fn grouped_imports_are_seen() {
    let code = "use crate::{base::{A, cli}, ide}; fn f() { crate::db::g(a, server) }";
    assert_eq!(crate_modules(code), ["base", "ide", "db"]);
}
