//! Reads one function's document in a single pass, resolving names as it goes. It reports all that
//! llc's `MIRParser` and `MIParser` reject, but carries on with the next line.

mod blocks;
mod call_sites;
mod cfi;
pub(crate) mod codes;
mod declarations;
mod dump;
mod finish;
mod floats;
mod inline_asm;
mod instr;
mod keys;
mod literals;
mod memory;
mod metadata;
mod misprints;
mod names;
mod operand;
mod references;
mod register;
mod register_names;
mod reuse;

use std::fmt::Display;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::cfi::cfi_directives;
pub(crate) use self::dump::read_dump;
use self::keys::PendingReference;
use self::reuse::Trail;
pub(crate) use self::reuse::{Earlier, reread};
use super::{BlockId, Environment, Fault, Function, Place, Remedy, SourceMap, StackId, VReg};
use crate::base::{Code, Span, did_you_mean, nearest};
use crate::syntax::cursor::Parse;
use crate::syntax::ir::{Globals, IrFunction, Symbol};
use crate::syntax::schema::Numbered;
use crate::syntax::yaml::{self, Decoded, Node, NodeKind, Yaml};
use crate::syntax::{Change, Versions, quoted};

/// Far more than are ever shown. Later ones are dropped, so that a flood cannot exhaust memory.
pub(crate) const MOST_FAULTS: usize = 20_000;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub function: Arc<Function>,
    pub map: Arc<SourceMap>,
    pub faults: Vec<Fault>,
}

/// What a function's text is read against.
#[derive(Clone)]
pub(crate) struct Scope<'s> {
    pub env: Arc<Environment>,
    /// Its namesake in the IR module, if that is known.
    pub ir: Option<Arc<IrFunction>>,
    pub file: &'s dyn RestOfFile,
}

/// Asked only when a function needs it, so that one that does not is independent of the others.
pub(crate) trait RestOfFile {
    fn globals(&self) -> &Arc<Globals>;
    /// It may leave out every other symbol, so that a change to one does not have this read again.
    fn globals_with(&self, _symbol: Symbol) -> &Globals {
        self.globals()
    }
    /// Whether a `blockaddress` names this block of the function's IR.
    fn is_address_taken(&self, block: &str) -> bool;
}

pub(crate) fn read(text: &str, scope: Scope<'_>) -> Reading {
    let yaml = yaml::parse(text);
    let mut reading = match Decoded::new(text, &yaml) {
        None => read_document(text, &yaml, scope),
        Some(decoded) => {
            let mut reading = read_document(&decoded.text, &decoded.yaml, scope);
            reading.point_to_origins(&decoded);
            reading
        }
    };
    Arc::make_mut(&mut reading.map).yaml = yaml;
    reading
}

impl Reading {
    /// Moves each span that lies in a decoded value to the scalar as it was written.
    fn point_to_origins(&mut self, decoded: &Decoded) {
        let restore = |span: &mut Span| decoded.origin(*span).map(|origin| *span = origin);
        let map = Arc::make_mut(&mut self.map);
        restore(&mut map.name);
        map.vregs.iter_mut().for_each(|span| _ = restore(span));
        for fault in &mut self.faults {
            if let Place::Text(span) = &mut fault.place
                && restore(span).is_some()
            {
                // It would replace the whole scalar.
                fault.remedy = None;
            }
            for (place, _) in &mut fault.related {
                if let Place::Text(span) = place {
                    restore(span);
                }
            }
        }
    }
}

fn read_document<'t>(text: &'t str, yaml: &Yaml, scope: Scope<'t>) -> Reading {
    let mut reader = Reader::new(text, scope);
    reader.document(yaml);
    reader.into_reading()
}

/// The lines after `body: |`, and how far they must be indented.
fn body_of(root: Node<'_>, text: &str) -> Option<(Span, usize)> {
    let body = root.get(text, "body")?;
    let NodeKind::BlockScalar { indent, .. } = body.kind() else { return None };
    Some((body.span(), indent as usize))
}

/// The lines that end a body or an IR module too early.
pub(crate) fn stray_line_faults(
    text: &str,
    span: Span,
    indent: usize,
) -> impl Iterator<Item = Fault> {
    yaml::stray_lines(text, span, indent).into_iter().take(MOST_FAULTS).map(move |stray| {
        let fault = if stray.is_comment {
            let message = "this `#` comment ends the block early; indent it and start it with `;`";
            Fault::new(codes::BAD_INDENTATION, stray.span, message).fix(Remedy::IndentComment)
        } else {
            let message = format!(
                "this line must start with {indent} spaces or more, like the block's first line"
            );
            Fault::new(codes::BAD_INDENTATION, stray.span, message)
        };
        if stray.next == stray.span {
            fault
        } else {
            fault.see(stray.next, "llc takes this for YAML")
        }
    })
}

struct Reader<'t> {
    text: &'t str,
    scope: Scope<'t>,
    function: Function,
    map: SourceMap,
    faults: Vec<Fault>,
    /// For each error of YAML syntax, from the start of the line before it up to the error.
    damaged_yaml: Vec<Span>,
    /// The fault for each unknown name, which that name's later uses copy.
    unknown_names: FxHashMap<(&'static str, &'t str), usize>,
    /// Something on the current line is wrong or unknown.
    line_is_broken: bool,
    registers: register_names::RegisterNames<'t>,
    body: blocks::BodyState,
    blocks: FxHashMap<u32, BlockId>,
    stack_objects: FxHashMap<(Numbered, u32), StackId>,
    /// Where each `id:` was written.
    ids: FxHashMap<(Numbered, u32), Span>,
    machine_metadata: FxHashSet<u32>,
    /// Virtual registers whose missing type has been reported.
    untyped: FxHashSet<VReg>,
    /// How many types such as `i32` were read as `s32`.
    merged_types: u32,
    /// Nothing if no later reading may copy from this one.
    trail: Option<Trail>,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str, scope: Scope<'t>) -> Reader<'t> {
        Reader {
            text,
            function: Function::empty(Arc::clone(&scope.env), scope.ir.clone()),
            scope,
            map: SourceMap::default(),
            faults: Vec::new(),
            damaged_yaml: Vec::new(),
            unknown_names: FxHashMap::default(),
            line_is_broken: false,
            registers: register_names::RegisterNames::for_text(text),
            body: blocks::BodyState::default(),
            blocks: FxHashMap::default(),
            stack_objects: FxHashMap::default(),
            ids: FxHashMap::default(),
            machine_metadata: FxHashSet::default(),
            untyped: FxHashSet::default(),
            merged_types: 0,
            trail: None,
        }
    }

    fn document(&mut self, yaml: &Yaml) {
        let (root, references) = (yaml.root(), self.header(yaml));
        if let Some((body, indent)) = body_of(root, self.text) {
            self.body(body, indent);
        }
        self.references(root, &references);
        self.finish(root);
    }

    /// Reads all the YAML, apart from the strings that it returns.
    fn header<'y>(&mut self, yaml: &'y Yaml) -> Vec<PendingReference<'y>> {
        let (text, root) = (self.text, yaml.root());
        let name = root.get(text, "name");
        self.function.name =
            name.and_then(|name| name.scalar(text)).unwrap_or_default().into_owned();
        self.map.name = name.unwrap_or(root).label();
        for error in &yaml.errors {
            self.report(codes::INVALID_YAML, error.span, &error.message);
        }
        let references = self.check_keys(yaml);
        self.function.header_is_resolved = self.faults.is_empty();
        self.declarations(root);
        if let Some(body) = root.get(text, "body")
            && let NodeKind::BlockScalar { indent, has_strays: true } = body.kind()
        {
            stray_line_faults(text, body.span(), indent as usize).for_each(|it| self.add(it));
        }
        references
    }

    fn into_reading(self) -> Reading {
        let Reader { mut function, map, faults, merged_types, .. } = self;
        function.has_merged_type_kinds = merged_types > 0;
        Reading { function: Arc::new(function), map: Arc::new(map), faults }
    }

    /// For the release, the target and the data layout only. RUN lines that agree on those share one
    /// reading.
    fn env(&self) -> &Environment {
        &self.scope.env
    }

    /// For the CPU, the features or llc's options. The function is then read under each RUN line.
    fn env_with_options(&mut self) -> &Environment {
        self.function.rests_on_options = true;
        &self.scope.env
    }

    #[cold]
    fn add(&mut self, fault: Fault) {
        self.line_is_broken = true;
        self.add_harmless(fault);
    }

    /// For a fault that leaves the meaning of its line certain.
    #[cold]
    fn add_harmless(&mut self, fault: Fault) {
        self.note_fault();
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(fault);
        }
    }

    fn report(&mut self, code: &'static Code, span: Span, message: impl Into<String>) {
        self.add(Fault::new(code, span, message));
    }

    fn report_syntax(&mut self, result: Parse<()>) {
        if let Err(error) = result {
            let error = misprints::explain(self.text, error.span).unwrap_or(*error);
            self.report(codes::SYNTAX_ERROR, error.span, error.message);
        }
    }

    /// Reports the name at `span` as unknown, offering the nearest of `candidates`. That search is
    /// slow on a large target, so it is made once for a name, and only for so many names.
    #[cold]
    fn unknown<'c>(
        &mut self,
        code: &'static Code,
        span: Span,
        message: impl Display,
        candidates: impl IntoIterator<Item = &'c str>,
    ) {
        if self.repeat_unknown(code, span) {
            return;
        }
        let suggestion =
            self.may_suggest().then(|| nearest(&self.text[span], candidates)).flatten();
        let message = format!("{message}{}", did_you_mean(suggestion));
        self.add_unknown(span, Fault::new(code, span, message).fix(suggestion.map(Remedy::from)));
    }

    fn may_suggest(&self) -> bool {
        const MOST_SUGGESTIONS: usize = 50;
        self.unknown_names.len() < MOST_SUGGESTIONS
    }

    /// Reports the name at `span` as it was reported before, or tells that it has not been.
    fn repeat_unknown(&mut self, code: &'static Code, span: Span) -> bool {
        let first = self.unknown_names.get(&(code.name, &self.text[span]));
        let Some(first) = first.and_then(|&first| self.faults.get(first)) else { return false };
        self.add(Fault { place: span.into(), ..first.clone() });
        true
    }

    fn add_unknown(&mut self, name: Span, fault: Fault) {
        if self.may_suggest() {
            self.unknown_names.insert((fault.code.name, &self.text[name]), self.faults.len());
        }
        self.add(fault);
    }

    /// Keeps the first fault about `name`, and relates the places of later ones to it.
    fn add_once(&mut self, name: &'t str, fault: Fault) {
        self.note_fault();
        let first = *self.unknown_names.entry((fault.code.name, name)).or_insert(self.faults.len());
        match self.faults.get_mut(first) {
            Some(first) => first.add_related(fault.place, "also used here"),
            None => self.add_harmless(fault),
        }
    }

    /// Reports the syntax at `span` if this version of LLVM lacks it.
    fn require(&mut self, change: Change, span: Span) {
        self.require_one_of(Versions::since(change), span);
    }

    fn require_one_of(&mut self, versions: Versions, span: Span) {
        if !self.env().dialect.some_release_accepts(versions) {
            self.require_for(versions, span, &self.quote(span));
        }
    }

    /// The same, where the message must call the syntax `what`.
    fn require_for(&mut self, versions: Versions, span: Span, what: &str) {
        let dialect = self.env().dialect;
        if !dialect.some_release_accepts(versions) {
            self.report(codes::WRONG_LLVM_VERSION, span, dialect.refusal(what, versions));
        }
    }

    fn quote(&self, span: Span) -> String {
        quoted(&self.text[span])
    }
}
