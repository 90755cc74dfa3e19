//! The requests behind the editors' pipeline views. `docs/logs.md` describes them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use lsp_types::{Location, Position, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tower_lsp::LspServiceBuilder;
use tower_lsp::jsonrpc::{Error, Result};

use super::answer_size::{MAX_ITEMS, Room};
use super::backend::Backend;
use super::document::{DocumentKey, file_path};
use super::positions::Text;
use super::session::Session;
use super::worker::{REQUEST_FAILED, error};
use crate::base::{LineIndex, Span, line_at};
use crate::ide::pipeline::history::Event;
use crate::ide::pipeline::{Pipeline, Step};
use crate::syntax::log::{LOG_ADVICE, MAX_LOG_BYTES};
use crate::tools::pipeline::{self, Request, Traced};
use crate::tools::process::Cancellation;

/// Each holds a whole log.
const PIPELINES_KEPT: usize = 4;

pub(super) fn register(service: LspServiceBuilder<Backend>) -> LspServiceBuilder<Backend> {
    service
        .custom_method("mir-lsp/pipeline", Backend::pipeline)
        .custom_method("mir-lsp/pipelineStep", Backend::pipeline_step)
        .custom_method("mir-lsp/passHistory", Backend::pass_history)
        .custom_method("mir-lsp/makeTest", Backend::make_test)
}

#[derive(Deserialize)]
struct PipelineParams {
    uri: Url,
    text: Option<String>,
    options: Option<Vec<String>>,
    function: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StepParams {
    uri: Url,
    step: usize,
    ignore_numbers: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HistoryParams {
    uri: Url,
    position: Position,
    step: Option<usize>,
    side: Option<String>,
    ignore_numbers: Option<bool>,
}

/// The pipelines that were last asked for, the newest first.
#[derive(Default)]
pub(super) struct Pipelines(Mutex<VecDeque<(DocumentKey, Arc<Traced>)>>);

impl Pipelines {
    fn keep(&self, uri: &Url, traced: Traced) -> Arc<Traced> {
        let (key, traced) = (DocumentKey::new(uri), Arc::new(traced));
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|(other, _)| *other != key);
        kept.push_front((key, traced.clone()));
        kept.truncate(PIPELINES_KEPT);
        traced
    }

    fn get(&self, uri: &Url) -> Outcome<Arc<Traced>> {
        let (key, kept) =
            (DocumentKey::new(uri), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let found = kept.iter().find(|(other, _)| *other == key).map(|(_, traced)| traced.clone());
        found.ok_or_else(|| "this pipeline is no longer kept; show it again".into())
    }
}

/// The error is a whole message.
type Outcome<T> = std::result::Result<T, String>;

impl Backend {
    async fn pipeline(&self, params: PipelineParams) -> Result<Value> {
        let PipelineParams { uri, text, options, function } = params;
        let open = self.open_text(&uri);
        self.in_background(move |session, cancellation| {
            let text = text.or(open.map(|open| open.contents())).map_or_else(|| read(&uri), Ok)?;
            let config = session.workspace().config.clone();
            let (options, function) = (options.unwrap_or_default(), function.as_deref());
            let request =
                Request { text, settings: config.analysis(), options: &options, function };
            let toolbox = config.toolbox(file_path(&uri).as_deref());
            let traced =
                session.pipelines.keep(&uri, pipeline::trace(request, &toolbox, cancellation)?);
            describe(&traced, function)
        })
        .await
    }

    async fn pipeline_step(&self, params: StepParams) -> Result<Value> {
        self.in_background(move |session, _| {
            let traced = session.pipelines.get(&params.uri)?;
            let step = step(&traced, params.step)?;
            let sides = step.sides(params.ignore_numbers.unwrap_or_default());
            let title = format!("{}: {}", step.function(), step.name());
            Ok(json!({"title": title, "before": sides.before, "after": sides.after}))
        })
        .await
    }

    async fn pass_history(&self, params: HistoryParams) -> Result<Value> {
        let open = self.open_text(&params.uri);
        self.in_background(move |session, _| history(session, &params, open)).await
    }

    async fn make_test(&self, params: StepParams) -> Result<Value> {
        self.in_background(move |session, cancellation| {
            let traced = session.pipelines.get(&params.uri)?;
            let step = step(&traced, params.step)?;
            let config = session.workspace().config.clone();
            let toolbox = config.toolbox(file_path(&params.uri).as_deref());
            let test = pipeline::make_test(&traced, step, &toolbox, cancellation)?;
            let stem = format!("{}-{}", step.function(), step.name());
            let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
            let name = format!("{:.100}.mir", stem.trim_matches('-'));
            Ok(json!({"name": name, "text": test.text, "notes": test.notes}))
        })
        .await
    }

    fn open_text(&self, uri: &Url) -> Option<Text> {
        Some(self.0.workspace().document(&DocumentKey::new(uri))?.text.clone())
    }

    /// On a thread of its own, since llc may take long. Cancelling the request stops llc.
    async fn in_background(
        &self,
        work: impl FnOnce(&Session, &Cancellation) -> Outcome<Value> + Send + 'static,
    ) -> Result<Value> {
        let cancellation = Cancellation::default();
        let _request = cancellation.clone().on_drop();
        let (sender, receiver) = oneshot::channel();
        self.0.in_background("pipeline", move |session| {
            _ = sender.send(work(session, &cancellation))
        });
        receiver
            .await
            .map_err(|_| Error::internal_error())?
            .map_err(|why| error(REQUEST_FAILED, why))
    }
}

fn read(uri: &Url) -> Outcome<String> {
    let path = file_path(uri).ok_or_else(|| format!("{uri} is neither open nor a file"))?;
    let cannot = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", path.display());
    let metadata = path.metadata().map_err(|why| cannot(&why))?;
    if !metadata.is_file() {
        return Err(cannot(&"it is not a regular file"));
    }
    if metadata.len() > MAX_LOG_BYTES as u64 {
        return Err(cannot(&format!(
            "it is over the limit of {} MiB; {LOG_ADVICE}",
            MAX_LOG_BYTES >> 20
        )));
    }
    let bytes = std::fs::read(&path).map_err(|why| cannot(&why))?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|stray| String::from_utf8_lossy(stray.as_bytes()).into_owned()))
}

fn step(traced: &Traced, id: usize) -> Outcome<Step<'_>> {
    traced.pipeline.step(id).ok_or_else(|| format!("the pipeline has no step {id}"))
}

fn describe(traced: &Traced, only: Option<&str>) -> Outcome<Value> {
    let is_log = traced.compilation.is_none();
    let mut functions = traced.pipeline.by_function();
    functions.retain(|steps| only.is_none_or(|name| steps[0].function() == name));
    let count = |functions: &[Vec<Step<'_>>]| functions.iter().map(Vec::len).sum::<usize>();
    let mut note = traced.note.clone();
    if count(&functions) > MAX_ITEMS {
        functions.iter_mut().for_each(|steps| steps.retain(|step| step.has_changed(false)));
        functions.retain(|steps| !steps.is_empty());
        note.get_or_insert_with(|| {
            format!("there are over {MAX_ITEMS} passes, so those that changed nothing are left out")
        });
    }
    Room::new()
        .reserve(count(&functions), "passes")
        .map_err(|why| format!("{why}; {LOG_ADVICE}"))?;
    let describe_step = |step: &Step<'_>| {
        json!({
            "id": step.id,
            "pass": step.pass(),
            "title": step.title(),
            "changed": step.has_changed(false),
            "changedBeyondNumbers": step.has_changed(true),
            "line": is_log.then_some(step.dump().line),
        })
    };
    let functions = functions.iter().map(|steps| {
        json!({"name": steps[0].function(), "steps": steps.iter().map(describe_step).collect::<Value>()})
    });
    let mut answer = json!({
        "source": if is_log { "log" } else { "llc" },
        "llc": traced.compilation.as_ref().map(|compilation| &compilation.llc),
        "note": note,
    });
    answer["functions"] = functions.collect();
    Ok(answer)
}

fn history(session: &Session, params: &HistoryParams, open: Option<Text>) -> Outcome<Value> {
    let HistoryParams { uri, position, .. } = params;
    let encoding = session.support().encoding;
    let traced;
    let history = if let Some(id) = params.step {
        traced = session.pipelines.get(uri)?;
        let (step, is_after) = (step(&traced, id)?, params.side.as_deref() != Some("before"));
        let sides = step.sides(params.ignore_numbers.unwrap_or_default());
        let side = if is_after { sides.after } else { sides.before };
        let offset = Text::new(&side, encoding).offset(*position);
        let from_end = (line_at(&side, offset).end - offset) as usize;
        traced.pipeline.history_in_side(step, is_after, position.line as usize, from_end)?
    } else {
        let open = open.ok_or_else(|| format!("{uri} is not open"))?;
        let pipeline = Pipeline::of_log(open.contents())
            .map_err(|_| "this is not a log; show its pipeline, and ask in a pass's diff")?;
        let settings = session.workspace().config.analysis();
        traced = session
            .pipelines
            .keep(uri, Traced { pipeline, compilation: None, settings, note: None });
        traced.pipeline.history_at(open.offset(*position))?
    };
    let text = &*traced.pipeline.text;
    let lines = traced.compilation.is_none().then(|| LineIndex::new(text));
    let location = |span: Span| {
        let (number, line) = (lines.as_ref()?.line(span.start), line_at(text, span.start));
        let within = Span { start: span.start - line.start, end: span.end - line.start };
        let mut range = Text::new(&text[line], encoding).range(within);
        (range.start.line, range.end.line) = (number, number);
        Some(Location::new(uri.clone(), range))
    };
    let describe_event = |event: &Event<'_>| {
        json!({
            "kind": event.change.name(),
            "label": event.label,
            "text": &text[event.span],
            "pass": event.step.pass(),
            "title": event.step.title(),
            "step": event.step.id,
            "side": if event.is_after { "after" } else { "before" },
            "line": event.line,
            "location": location(event.span),
        })
    };
    Ok(json!({
        "subject": history.subject,
        "function": history.events.first().map(|event| event.step.function()),
        "events": history.events.iter().map(describe_event).collect::<Value>(),
    }))
}
