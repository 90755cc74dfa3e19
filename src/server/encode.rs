//! The command that writes the encoding of a value. The protocol cannot ask the user for text, so
//! the client does that, and adds the answer to the arguments that the code action gave it.

use std::sync::Arc;

use lsp_types::*;
use serde_json::json;
use tower_lsp::jsonrpc::Result;

use super::answer_size::Room;
use super::session::Session;
use super::worker::{REQUEST_FAILED, View, error};
use crate::ide::encoded::Encoded;

pub(super) const COMMAND: &str = "mir-lsp.encodeImmediate";

pub(super) fn action(view: &View, position: Position) -> Option<CodeAction> {
    let encoded = Encoded::at(&view.snapshot, view.document.text.offset(position))?;
    let title = format!("Encode another value ({})…", encoded.what());
    let arguments = Some(vec![json!(view.document.uri), json!(position)]);
    Some(CodeAction {
        command: Some(Command::new(title.clone(), COMMAND.into(), arguments)),
        kind: Some(CodeActionKind::REFACTOR_REWRITE),
        title,
        ..Default::default()
    })
}

pub(super) async fn command(
    session: &Arc<Session>,
    uri: &Url,
    position: Position,
    wanted: Option<String>,
) -> Result<()> {
    let built = session.query(uri, move |view| {
        let encoded = Encoded::at(&view.snapshot, view.document.text.offset(position))?;
        let wanted =
            wanted.as_deref().ok_or("this editor asked for no value; rename the number instead");
        let edit = wanted.map_err(String::from).and_then(|wanted| encoded.rewrite(wanted));
        Some(edit.and_then(|edit| view.workspace_edit(vec![edit], &mut Room::new())))
    });
    let built = built.await?.unwrap_or_else(|| Err("there is no encoded number here".into()));
    let edit = built.map_err(|reason| error(REQUEST_FAILED, reason))?;
    let client = session.client.clone();
    session.spawn(async move { client.apply_edit(edit).await });
    Ok(())
}
