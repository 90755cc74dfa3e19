//! The protocol's methods. Each takes what it needs from the workspace before its first `await`.

use std::sync::Arc;

use lsp_types::*;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};

use super::capabilities::{self, ClientSupport};
use super::config::SECTION;
use super::document::DocumentKey;
use super::session::Session;
use super::worker::{REQUEST_FAILED, View, error};
use super::{
    code_actions, completion, encode, formatting, imports, navigation, second_opinion,
    semantic_tokens, target, testing, to_lsp,
};

pub(super) struct Backend(pub Arc<Session>);

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let support = *self.0.support.get_or_init(|| ClientSupport::new(&params.capabilities));
        let options = params.initialization_options.unwrap_or_default();
        self.0.configure(|sources| sources.initialization_options = options);
        Ok(InitializeResult {
            capabilities: capabilities::offered(support),
            server_info: Some(ServerInfo {
                name: env!("CARGO_PKG_NAME").to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.0.watch_section();
        self.0.fetch_section();
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, mut params: DidChangeConfigurationParams) {
        match params.settings.get_mut(SECTION) {
            Some(section) => self.0.set_section(section.take()),
            None if self.0.support().serves_configuration => self.0.fetch_section(),
            None => self.0.set_section(params.settings),
        }
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let encoding = self.0.support().encoding;
        let uri = params.text_document.uri.clone();
        self.0.change(|workspace| workspace.open(params.text_document, encoding));
        imports::consider(&self.0, &uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let key = DocumentKey::new(&uri);
        self.0.change(|workspace| workspace.edit(key.clone(), version, &params.content_changes));
        testing::after_edit(&self.0, key.clone());
        target::follow_run_line(&self.0, key);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        second_opinion::start(&self.0, &params.text_document.uri);
        imports::consider(&self.0, &params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.change(|workspace| workspace.close(DocumentKey::new(&params.text_document.uri)));
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        let found =
            self.0.query_latest(&params.text_document.uri, |view| Some(to_lsp::diagnostics(view)));
        let items = found.await?.unwrap_or_default();
        let report = RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: FullDocumentDiagnosticReport {
                result_id: None,
                items,
            },
        };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.0.query_at(params.text_document_position_params, to_lsp::hover).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let (range, options) = (params.range, self.0.workspace().config.inlay_hints());
        let uri = &params.text_document.uri;
        self.0.workspace().note_visible(uri, range);
        self.0.query(uri, move |view| Some(to_lsp::inlay_hints(view, range, options))).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        self.0.query(&uri, move |view| Some(code_actions::offer(view, &params))).await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        code_actions::resolve(&self.0, action).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.0.query_latest(&params.text_document.uri, testing::lenses::code_lenses).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.0.query_at(params.text_document_position_params, navigation::definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (place, context) = (params.text_document_position, params.context);
        self.0
            .query_at(place, move |view, offset| navigation::references(view, offset, context))
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.0.query_at(params.text_document_position_params, navigation::highlights).await
    }

    async fn prepare_rename(
        &self,
        place: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let outcome =
            self.0.query_at(place, |view, offset| Some(navigation::prepare_rename(view, offset)));
        outcome.await?.transpose().map_err(|reason| error(REQUEST_FAILED, reason))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (place, name) = (params.text_document_position, params.new_name);
        let outcome = self
            .0
            .query_at(place, move |view, offset| Some(navigation::rename(view, offset, &name)));
        outcome.await?.transpose().map_err(|reason| error(REQUEST_FAILED, reason))
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.0.query_at(params.text_document_position, completion::completions).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.0.query_at(params.text_document_position_params, completion::signature_help).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.0.query(&params.text_document.uri, navigation::document_symbols).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let uris = self.0.workspace().uris();
        let mut symbols = Vec::new();
        for uri in uris {
            let query = params.query.clone();
            let found =
                self.0.query_latest(&uri, move |view| navigation::workspace_symbols(view, &query));
            symbols.extend(found.await?.into_iter().flatten());
        }
        Ok(Some(symbols))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.0.query(&params.text_document.uri, |view| formatting::edits(view, None)).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        let (uri, range) = (params.text_document.uri, Some(params.range));
        self.0.query(&uri, move |view| formatting::edits(view, range)).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.0.query(&params.text_document.uri, navigation::folding_ranges).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.0
            .query(&params.text_document.uri, |view| {
                Some(semantic_tokens::all_tokens(view)?.into())
            })
            .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let (uri, range) = (params.text_document.uri, Some(params.range));
        self.0.workspace().note_visible(&uri, params.range);
        self.0.query(&uri, move |view| Some(semantic_tokens::tokens(view, range).into())).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        // Helix runs a command by its name alone.
        let latest = self.0.workspace().latest_uri().filter(|_| params.arguments.is_empty());
        let uri = || latest.clone().map_or_else(|| argument(&params, 0, "a document's URI"), Ok);
        match params.command.as_str() {
            target::SELECT_RUN_LINE => {
                let index = argument(&params, 1, "a RUN line's index or null")?;
                target::select_run_line(&self.0, &uri()?, index).map(|()| None)
            }
            navigation::CFG_COMMAND => {
                let position = argument(&params, 1, "a position or null")?;
                self.0.refuse_if_too_large(&uri()?).await?;
                let graph = move |view: &View| navigation::graph(view, position);
                let outcome = self.0.query_latest(&uri()?, graph).await?;
                outcome.transpose().map_err(|reason| error(REQUEST_FAILED, reason))
            }
            code_actions::APPLY_COMMAND => {
                let name: String = argument(&params, 1, "the name of an action")?;
                let range = argument(&params, 2, "a range or null")?;
                self.0.refuse_if_too_large(&uri()?).await?;
                code_actions::apply(&self.0, &uri()?, &name, range).await.map(|()| None)
            }
            encode::COMMAND => {
                let position = argument(&params, 1, "a position")?;
                let wanted = argument(&params, 2, "the value to encode")?;
                encode::command(&self.0, &uri()?, position, wanted).await.map(|()| None)
            }
            imports::COMMAND => imports::command(&self.0, &uri()?).map(|()| None),
            name if testing::COMMANDS.contains(&name) => {
                let scope: Option<_> =
                    argument(&params, 1, "an object that names a part of the test")?;
                let token = params.work_done_progress_params.work_done_token.clone();
                testing::command(&self.0, name, &uri()?, scope.unwrap_or_default(), token)
                    .await
                    .map(Some)
            }
            unknown => Err(Error::invalid_params(format!("there is no command `{unknown}`"))),
        }
    }
}

fn argument<T: DeserializeOwned>(
    params: &ExecuteCommandParams,
    index: usize,
    expected: &str,
) -> Result<T> {
    serde_json::from_value(params.arguments.get(index).cloned().unwrap_or_default()).map_err(|_| {
        let (number, command) = (index + 1, &params.command);
        Error::invalid_params(format!("argument {number} of `{command}` must be {expected}"))
    })
}
