//! What the client can do, and what we offer it.

use lsp_types::*;
use serde_json::Value;

use super::positions::Encoding;
use super::{code_actions, imports, navigation, semantic_tokens, target, testing};

#[derive(Clone, Copy, Default)]
pub(super) struct ClientSupport {
    pub encoding: Encoding,
    /// It pulls diagnostics, and can be told to pull again. All other clients have them pushed.
    pub pulls_diagnostics: bool,
    /// It would pull diagnostics if we offered that, and keep them after a setting has changed.
    would_pull_stale_diagnostics: bool,
    pub refreshes_inlay_hints: bool,
    pub refreshes_semantic_tokens: bool,
    pub refreshes_code_lenses: bool,
    /// It shows our notifications of test results and pass diffs.
    pub shows_tests: bool,
    pub serves_configuration: bool,
    pub registers_for_configuration: bool,
    pub markdown_hovers: bool,
    pub disabled_actions: bool,
    pub resolves_actions: bool,
    pub versioned_edits: bool,
    pub confirms_edits: bool,
    pub shows_progress: bool,
    pub snippets: bool,
    pub parameter_offsets: bool,
    pub nested_symbols: bool,
}

impl ClientSupport {
    pub fn new(capabilities: &ClientCapabilities) -> ClientSupport {
        let json = serde_json::to_value(capabilities).unwrap_or_default();
        let flag = |pointer| json.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer, item: &str| {
            json.pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|list| list.contains(&item.into()))
        };
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        let can_pull = json["textDocument"]["diagnostic"].is_object();
        let can_refresh = flag("/workspace/diagnostic/refreshSupport");
        ClientSupport {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: can_pull && can_refresh,
            would_pull_stale_diagnostics: can_pull && !can_refresh,
            refreshes_inlay_hints: flag("/workspace/inlayHint/refreshSupport"),
            refreshes_semantic_tokens: flag("/workspace/semanticTokens/refreshSupport"),
            refreshes_code_lenses: flag("/workspace/codeLens/refreshSupport"),
            shows_tests: flag("/experimental/mirLspTests"),
            serves_configuration: flag("/workspace/configuration"),
            registers_for_configuration: flag(
                "/workspace/didChangeConfiguration/dynamicRegistration",
            ),
            markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            disabled_actions: flag("/textDocument/codeAction/disabledSupport"),
            resolves_actions: flag("/textDocument/codeAction/dataSupport")
                && lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            snippets: flag("/textDocument/completion/completionItem/snippetSupport"),
            parameter_offsets: flag(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            nested_symbols: flag("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_progress: flag("/window/workDoneProgress"),
            confirms_edits: json["workspace"]["workspaceEdit"]["changeAnnotationSupport"]
                .is_object(),
            versioned_edits: flag("/workspace/workspaceEdit/documentChanges"),
        }
    }
}

/// lsp-types looks for the client's `workspace.diagnostics` under `workspace.diagnostic`.
pub(super) fn mend(initialize_params: &mut Value) {
    if let Some(Value::Object(workspace)) = initialize_params.pointer_mut("/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".to_owned(), diagnostics);
    }
}

pub(super) fn offered(client: ClientSupport) -> ServerCapabilities {
    let strings = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect::<Vec<_>>();
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(
            TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::INCREMENTAL),
                save: Some(true.into()),
                ..Default::default()
            }
            .into(),
        ),
        diagnostic_provider: (!client.would_pull_stale_diagnostics).then(|| {
            DiagnosticServerCapabilities::Options(DiagnosticOptions {
                identifier: Some(env!("CARGO_PKG_NAME").to_owned()),
                ..Default::default()
            })
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(strings(&["%", "$", "@", ".", ":", "(", "="])),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(strings(&[" ", ","])),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(
            SemanticTokensOptions {
                legend: semantic_tokens::legend(),
                range: Some(true),
                full: Some(SemanticTokensFullOptions::Bool(true)),
                ..Default::default()
            }
            .into(),
        ),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(code_actions::options().into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: strings(&[
                navigation::CFG_COMMAND,
                code_actions::APPLY_COMMAND,
                super::encode::COMMAND,
                imports::COMMAND,
                target::SELECT_RUN_LINE,
            ])
            .into_iter()
            .chain(strings(&testing::COMMANDS))
            .collect(),
            ..Default::default()
        }),
        ..Default::default()
    }
}
