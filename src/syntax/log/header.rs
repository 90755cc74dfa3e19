//! What a dump says before its first block, where MIR has YAML.

use super::DUMP_START;
use crate::base::Span;
use crate::syntax::lines;
use crate::syntax::schema::Numbered;

/// Its strings are slices of the dump's text.
#[derive(Debug, Default)]
pub(crate) struct DumpHeader<'t> {
    pub name: &'t str,
    /// Such as `IsSSA`.
    pub properties: Vec<&'t str>,
    pub entries: Vec<Entry<'t>>,
    /// Each physical register, and the virtual one that it is copied to.
    pub live_ins: Vec<(&'t str, Option<&'t str>)>,
    /// From the line of the first block's label to the line before `# End machine code`.
    pub body: Span,
}

/// A frame object, a constant or a jump table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'t> {
    pub kind: Numbered,
    /// The number that operands give it. For a fixed object that is not the one in `label`.
    pub id: u32,
    /// Such as `fi#-1`, `cp#0` or `%jump-table.0`.
    pub label: &'t str,
    /// What follows the colon.
    pub value: &'t str,
}

impl<'t> DumpHeader<'t> {
    /// `text` is from [`super::Dump::blanked`].
    pub fn parse(text: &'t str) -> DumpHeader<'t> {
        let mut header = DumpHeader { name: &text[..0], ..DumpHeader::default() };
        let mut body_start = None;
        let mut fixed_count = 0;
        for line in lines(text, Span::new(0, text.len())) {
            let content = line.content.trim_end();
            if content.starts_with("bb.") {
                body_start = Some(line.start);
                break;
            } else if let Some(rest) = content.strip_prefix(DUMP_START) {
                let (name, properties) = rest.rsplit_once(':').unwrap_or((rest, ""));
                (header.name, header.properties) =
                    (name, properties.split(',').map(str::trim).collect());
            } else if let Some(list) = content.strip_prefix("Function Live Ins: ") {
                let pair = |item: &'t str| {
                    item.split_once(" in ").map_or((item, None), |it| (it.0, Some(it.1)))
                };
                header.live_ins = list.split(", ").map(pair).collect();
            } else {
                header.entries.extend(Entry::parse(content, &mut fixed_count));
            }
        }
        let end = text.rfind(super::DUMP_END).unwrap_or(text.len());
        header.body = Span::new(body_start.unwrap_or(end).min(end), end);
        header
    }

    pub fn has(&self, property: &str) -> bool {
        self.properties.contains(&property)
    }
}

impl<'t> Entry<'t> {
    /// Fixed objects come first, and operands number them from 0 in that order.
    fn parse(line: &'t str, fixed_count: &mut u32) -> Option<Entry<'t>> {
        let (label, value) = line.split_once(':')?;
        let numbered = |prefix: &str| label.strip_prefix(prefix)?.parse().ok();
        let (kind, id) = if label.starts_with("fi#-") {
            *fixed_count += 1;
            (Numbered::FixedStackObject, *fixed_count - 1)
        } else {
            let kinds = [
                ("fi#", Numbered::StackObject),
                ("cp#", Numbered::Constant),
                ("%jump-table.", Numbered::JumpTable),
            ];
            kinds.into_iter().find_map(|(prefix, kind)| Some((kind, numbered(prefix)?)))?
        };
        Some(Entry { kind, id, label, value: value.trim() })
    }

    /// The number after `size=`, `align=` or `id=`.
    pub fn number(&self, key: &str) -> Option<u64> {
        let mut words = self.value.rsplit([' ', ',']);
        words.find_map(|word| word.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
    }

    /// A frame object's distance from the stack pointer on entry.
    pub fn offset(&self) -> Option<i64> {
        let (_, rest) = self.value.split_once("[SP")?;
        Some(rest.trim_end_matches(']').parse().unwrap_or(0))
    }

    /// A constant, which has no type if it is a scalar.
    pub fn constant(&self) -> &'t str {
        self.value.rsplit_once(", align=").map_or(self.value, |(value, _)| value)
    }
}
