//! Code actions, in the protocol's terms.
//!
//! A client that can resolve gets titles at first, and the edit of the action that the user
//! chooses. Any other client gets every edit at once.

use std::sync::Arc;

use lsp_types::*;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};

use super::answer_size::Room;
use super::session::Session;
use super::testing::lenses::failure_actions;
use super::worker::{REQUEST_FAILED, View, error};
use crate::ide::actions::{Action, ActionKind, Outcome, Provider};
use crate::ide::code_actions;

/// Takes the URI of a document, the name of an action, and a range or null for the whole file.
pub(super) const APPLY_COMMAND: &str = "mir-lsp.applyAction";

const NOTHING_TO_DO: &str = "there is nothing to change";

const KINDS: [ActionKind; 4] =
    [ActionKind::QuickFix, ActionKind::Rewrite, ActionKind::Source, ActionKind::FixAll];

pub(super) fn options() -> CodeActionOptions {
    CodeActionOptions {
        code_action_kinds: Some(KINDS.map(kind).into()),
        resolve_provider: Some(true),
        ..Default::default()
    }
}

/// How to find an offered action again. The client hands it back unread, so we keep no state.
#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    uri: Url,
    edition: u64,
    range: Range,
    is_asking: bool,
    /// Its place among the offers.
    index: usize,
}

pub(super) fn offer(view: &View, params: &CodeActionParams) -> CodeActionResponse {
    let (range, context) = (params.range, &params.context);
    // On saving, an editor asks by itself for the source actions that the user has set up.
    let wants_source =
        context.only.iter().flatten().any(|kind| kind.as_str().starts_with("source"));
    let is_asking = wants_source || context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let (mut answer, mut room) = (Vec::new(), Room::new());
    let offers = code_actions(&view.snapshot, view.document.text.span(range), is_asking);
    for (index, action) in
        offers.iter().enumerate().filter(|(_, it)| is_kind_wanted(it.kind, context))
    {
        let mut item = menu_item(view, action, context);
        if let Some(reason) = action.known_refusal() {
            disable(&mut item, reason);
        } else if view.support.resolves_actions {
            let (uri, edition) = (view.document.uri.clone(), view.document.edition);

            let origin = Origin { uri, edition, range, is_asking, index };
            item.data = serde_json::to_value(origin).ok();
        } else {
            let outcome = action.build(&view.snapshot);
            item.title = action.partial_title(&outcome).unwrap_or(item.title);
            fill(&mut item, view, outcome, &mut room);
        }
        let is_enabled = item.edit.is_some() || item.data.is_some();
        if is_enabled || (item.disabled.is_some() && view.support.disabled_actions) {
            answer.push(item.into());
        }
    }
    answer.extend(failure_actions(view, params).into_iter().map(Into::into));
    if is_asking && is_kind_wanted(ActionKind::Rewrite, context) {
        // It is about the very token under the cursor, so it comes before those on the function.
        answer.splice(..0, super::encode::action(view, range.start).map(Into::into));
    }
    answer
}

/// Adds the edit to the chosen action, and tells the user what it leaves alone.
pub(super) async fn resolve(session: &Arc<Session>, item: CodeAction) -> Result<CodeAction> {
    // Some clients resolve even an action that came complete.
    let Some(data) = item.data.clone() else { return Ok(item) };
    let origin: Origin = serde_json::from_value(data)
        .map_err(|_| Error::invalid_params("this code action is not one of mir-lsp's"))?;
    let uri = origin.uri.clone();
    let resolved = session.query(&uri, move |view| {
        if view.document.edition != origin.edition {
            return None;
        }
        let range = view.document.text.span(origin.range);
        let offers = code_actions(&view.snapshot, range, origin.is_asking);
        let outcome = offers.get(origin.index)?.build(&view.snapshot);
        let mut item = item.clone();
        let left_alone = left_alone(view, &outcome);
        fill(&mut item, view, outcome, &mut Room::new());
        Some((item, left_alone))
    });
    let (item, left_alone) = resolved.await?.ok_or_else(Error::content_modified)?;
    // Editors show neither an error of this request nor a `disabled` that comes this late.
    match (&item.disabled, left_alone) {
        (Some(disabled), _) => session.warn(format!("{}: {}", item.title, disabled.reason)),
        (None, Some(message)) => session.show(MessageType::INFO, message),
        (None, None) if item.edit.is_some() => {}
        (None, None) => session.show(MessageType::INFO, NOTHING_TO_DO.into()),
    }
    Ok(item)
}

/// Applies an action by its name. If it declines, the error says why.
pub(super) async fn apply(
    session: &Arc<Session>,
    uri: &Url,
    name: &str,
    range: Option<Range>,
) -> Result<()> {
    let provider = Provider::named(name)
        .ok_or_else(|| Error::invalid_params(format!("there is no action `{name}`")))?;
    let built = session.query(uri, move |view| {
        let outcome = match range {
            Some(range) => provider.at(&view.snapshot, view.document.text.span(range)),
            None => provider.on_file(&view.snapshot),
        };
        if outcome.edits.is_empty() {
            return Some(Err(outcome.refusal().unwrap_or(NOTHING_TO_DO).to_owned()));
        }
        let left_alone = left_alone(view, &outcome);
        Some(view.workspace_edit(outcome.edits, &mut Room::new()).map(|edit| (edit, left_alone)))
    });
    let built = built.await?.unwrap_or_else(|| Err("the document is not open".into()));
    let (edit, left_alone) = built.map_err(|reason| error(REQUEST_FAILED, reason))?;
    let client = session.client.clone();
    session.spawn(async move { client.apply_edit(edit).await });
    left_alone.into_iter().for_each(|message| session.show(MessageType::INFO, message));
    Ok(())
}

fn left_alone(view: &View, outcome: &Outcome) -> Option<String> {
    let ((span, reason), others) = outcome.declined.split_first()?;
    let line = view.document.text.line(span.start) + 1;
    let more =
        if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    Some(format!("left line {line} alone: {reason}{more}"))
}

fn kind(kind: ActionKind) -> CodeActionKind {
    match kind {
        ActionKind::QuickFix => CodeActionKind::QUICKFIX,
        ActionKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
        ActionKind::Source => CodeActionKind::SOURCE,
        ActionKind::FixAll => CodeActionKind::SOURCE_FIX_ALL,
    }
}

fn is_kind_wanted(offered: ActionKind, context: &CodeActionContext) -> bool {
    let kind = kind(offered);
    let covers = |wanted: &CodeActionKind| {
        let rest = kind.as_str().strip_prefix(wanted.as_str());
        wanted.as_str().is_empty() || rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    context.only.as_ref().is_none_or(|only| only.iter().any(covers))
}

fn menu_item(view: &View, action: &Action, context: &CodeActionContext) -> CodeAction {
    let diagnostics = action.fixes.map(|(code, span)| {
        let (code, range) = (NumberOrString::String(code.name.to_owned()), view.range(span));
        let shown = context.diagnostics.iter();
        shown.filter(|it| it.range == range && it.code.as_ref() == Some(&code)).cloned().collect()
    });
    CodeAction {
        title: action.title.clone(),
        kind: Some(kind(action.kind)),
        diagnostics,
        is_preferred: action.is_preferred.then_some(true),
        ..Default::default()
    }
}

/// Gives `item` its edit or the reason for having none. If there is nothing to do it gets neither.
fn fill(item: &mut CodeAction, view: &View, outcome: Outcome, room: &mut Room) {
    if let Some(reason) = outcome.refusal() {
        disable(item, reason);
    } else if !outcome.edits.is_empty() {
        match view.workspace_edit(outcome.edits, room) {
            Ok(edit) => item.edit = Some(edit),
            Err(reason) => disable(item, &reason),
        }
    }
}

fn disable(item: &mut CodeAction, reason: &str) {
    item.disabled = Some(CodeActionDisabled { reason: reason.into() });
}
