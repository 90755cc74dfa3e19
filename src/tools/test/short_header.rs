//! Shortens the YAML that llc prints above a body, so that a diff opens on the instructions.

use std::iter;

/// Maps of settings, which the body does not refer to.
const SETTINGS: [&str; 2] = ["frameInfo", "machineFunctionInfo"];

/// `function` with only the keys that differ in `other`, the properties that hold, and the objects
/// that a body can name.
pub(super) fn with_short_header(function: &str, other: &str) -> String {
    let (header, body) = split_at_body(function);
    let others = entries(split_at_body(other).0, 0);
    let mut short = String::new();
    for entry in entries(header, 0) {
        let (heading, rest) = split_first_line(entry);
        let name = key(entry);
        let counterpart = others.iter().copied().find(|other| key(other) == name);
        let mut children = entries(rest, 2);
        if name == "registers" {
            children.retain(|register| !has_only_a_class(register));
        } else if SETTINGS.contains(&name) {
            let unchanged = entries(split_first_line(counterpart.unwrap_or_default()).1, 2);
            children.retain(|setting| !unchanged.contains(setting));
        } else if matches!(name, "name" | "---")
            || heading.trim_end().ends_with(" true")
            || counterpart != Some(entry)
        {
            short += entry;
            continue;
        }
        if !children.is_empty() {
            short.extend(iter::once(heading).chain(children));
        }
    }
    short + body
}

fn split_at_body(function: &str) -> (&str, &str) {
    function.split_at(function.find("\nbody:").map_or(0, |line_end| line_end + 1))
}

fn split_first_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').map_or(text.len(), |line_end| line_end + 1))
}

/// Each line at `indentation`, with the deeper lines that follow it.
fn entries(text: &str, indentation: usize) -> Vec<&str> {
    let (mut entries, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if end > 0 && line.len() - line.trim_start_matches(' ').len() <= indentation {
            entries.push(&text[start..end]);
            start = end;
        }
        end += line.len();
    }
    entries.extend(Some(&text[start..]).filter(|last| !last.is_empty()));
    entries
}

fn key(entry: &str) -> &str {
    entry.split([':', '\r', '\n']).next().unwrap_or_default()
}

/// The body gives each class too.
fn has_only_a_class(register: &str) -> bool {
    let fields = register.split([',', '{', '}']).filter_map(|field| field.split_once(':'));
    fields.map(|(key, value)| (key.trim(), value.trim())).all(|(key, value)| {
        matches!(key, "id" | "class") || value.trim_matches(['\'', '[', ']', ' ']).is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::with_short_header;

    const BEFORE: &str = "\
---
name:            f
alignment:       4
legalized:       false
selected:        false
tracksRegLiveness: true
registers:
  - { id: 0, class: gpr, preferred-register: '', flags: [  ] }
  - { id: 1, class: gpr, preferred-register: '$r1', flags: [  ] }
  - { id: 2, class: gpr, preferred-register: '',
      flags: [ WWM_REG ] }
liveins:         []
frameInfo:
  stackSize:       0
  hasCalls:        false
stack:
  - { id: 0, size: 4,
      alignment: 4 }
machineFunctionInfo:
  mode:
    ieee:            true
body:             |
  bb.0:
    RET
...
";

    #[test]
    fn what_changed_stays_on_both_sides_with_what_the_body_can_name() {
        let change = |text: &str| {
            text.replace("legalized:       false", "legalized:       true")
                .replace("stackSize:       0", "stackSize:       16")
        };
        let short = "\
---
name:            f
legalized:       false
tracksRegLiveness: true
registers:
  - { id: 1, class: gpr, preferred-register: '$r1', flags: [  ] }
  - { id: 2, class: gpr, preferred-register: '',
      flags: [ WWM_REG ] }
frameInfo:
  stackSize:       0
stack:
  - { id: 0, size: 4,
      alignment: 4 }
body:             |
  bb.0:
    RET
...
";
        assert_eq!(with_short_header(BEFORE, &change(BEFORE)), short);
        assert_eq!(with_short_header(&change(BEFORE), BEFORE), change(short));
    }

    #[test]
    fn a_key_that_only_one_side_has_stays() {
        let list = "calleeSavedRegisters: [ '$r1', \n                        '$r2' ]\n";
        let after = BEFORE.replace("body:", &format!("{list}body:"));
        assert!(with_short_header(&after, BEFORE).contains(list));
    }
}
