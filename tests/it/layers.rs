//! Each layer of `src/` uses only the layers before it, and target names, release numbers and
//! the names of generic opcodes each have one home.

use crate::support::{assert_none, files_under, read, repository};

/// `cli` comes last because it starts the server.
const LAYERS: [&str; 12] = [
    "base", "syntax", "tables", "model", "analysis", "checks", "targets", "db", "ide", "tools",
    "server", "cli",
];

/// Asks `find` for the problems in each file, given its path under `src/` and its product code.
fn check_each_file(find: impl Fn(&str, &str) -> Vec<String>) {
    let mut problems = Vec::new();
    for path in files_under("src", "rs") {
        let relative = path.strip_prefix(repository("src")).unwrap().to_str().unwrap();
        let found = find(relative, &product_code(relative, &read(&path)));
        problems.extend(found.iter().map(|problem| format!("src/{relative} {problem}")));
    }
    assert_none(&problems);
}

#[test]
fn imports_point_to_earlier_layers() {
    check_each_file(|path, code| {
        let top = path.split(['/', '.']).next().unwrap();
        if ["lib", "main", "fuzz"].contains(&top) {
            return Vec::new();
        }
        let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
        let own = rank(top).unwrap_or_else(|| panic!("src/{path} is in no layer"));
        let later = crate_modules(code).into_iter().filter(|used| rank(used) > Some(own));
        let mut problems: Vec<_> =
            later.map(|used| format!("uses the later layer `{used}`")).collect();
        if top != "server" && ["lsp_types", "tower_lsp"].iter().any(|name| code.contains(name)) {
            problems.push("uses the protocol's types".into());
        }
        problems
    });
}

#[test]
fn targets_are_named_only_in_their_folders() {
    // LLVM gives these names to things that every target reads, and users know the last one as a
    // JSON field and a setting.
    const NEUTRAL: [&str; 3] = ["x86_fp80", "avr-align", "spirv_type"];
    // SPIR-V's types are a feature of their own, with queries and an action.
    const SPIRV_TYPES: [&str; 2] = ["db/spirv_types.rs", "ide/actions/assign_types.rs"];
    let registry = read(&repository("src/targets/mod.rs"));
    let arms = registry.lines().filter(|line| line.ends_with("::BACKEND,"));
    let names: Vec<_> = arms.flat_map(string_literals).chain(["amdgcn", "thumb"]).collect();
    assert!(names.contains(&"AMDGPU"), "the match in src/targets/mod.rs was not understood");
    check_each_file(|path, code| {
        if path.starts_with("targets/") || path.starts_with("tables/") {
            return Vec::new();
        }
        let code = NEUTRAL.iter().fold(code.to_owned(), |code, neutral| code.replace(neutral, ""));
        let is_target = |word: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let is_excused = |word: &&str| *word == "spirv" && SPIRV_TYPES.contains(&path);
        let words = code.split(|c: char| !c.is_alphanumeric());
        let named = words.filter(is_target).filter(|word| !is_excused(word));
        named.map(|word| format!("names the target `{word}`")).collect()
    });
}

#[test]
fn release_numbers_stand_only_in_the_table_of_changes() {
    check_each_file(|path, code| {
        let lines = code.lines().filter(|_| path != "syntax/changes.rs");
        lines
            .filter(|line| uses_release_number(line))
            .map(|line| format!("has a release number; name a `Change`: {}", line.trim()))
            .collect()
    });
}

/// Whether a number that could be a release stands next to one of the words for a release.
fn uses_release_number(line: &str) -> bool {
    let unquoted = line.split('"').step_by(2).collect::<String>().to_lowercase();
    let words = unquoted.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !["", "some"].contains(word)).collect();
    let is_about_release = |word: &&str| ["version", "release", "llvm", "major"].contains(word);
    let is_release = |word: &&str| word.parse().is_ok_and(|number: u32| (14..32).contains(&number));
    words.windows(2).any(|pair| pair.iter().any(is_about_release) && pair.iter().any(is_release))
}

#[test]
fn generic_opcodes_are_matched_by_their_enum() {
    const HOME: &str = "model/generic_opcode.rs";
    let home = read(&repository("src").join(HOME));
    let is_generic = |name: &str| home.split_whitespace().any(|word| word == name);
    assert!(is_generic("G_ADD"));
    check_each_file(|path, code| {
        // A target's own opcodes are not in the enum, and a family is asked for by its prefix.
        let is_misplaced = |name: &&str| {
            let is_asked = |method| code.contains(&format!("{method}(\"{name}\")"));
            let is_prefix = is_asked("starts_with") || is_asked("strip_prefix");
            is_generic(name) || !(path.starts_with("targets/") || is_prefix)
        };
        let literals = code.lines().flat_map(string_literals).filter(|_| path != HOME);
        let opcodes = literals.filter(|text| text.starts_with("G_"));
        opcodes.filter(is_misplaced).map(|name| format!("spells `{name}` as a string")).collect()
    });
}

fn string_literals(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').skip(1).step_by(2)
}

/// A file without its comments and unit tests, which may drive a layer through a later one.
fn product_code(path: &str, source: &str) -> String {
    if path.ends_with("tests.rs") || path.contains("/tests/") {
        return String::new();
    }
    let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = before_tests.split_inclusive('\n');
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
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

#[test]
fn release_numbers_are_seen() {
    for line in ["env.version() >= 22", "Release(21)", "22 <= version", "llvm: Some(23),"] {
        assert!(uses_release_number(line), "{line}");
    }
    assert!(!uses_release_number("const LIMIT: usize = 32 << 20;"));
}
