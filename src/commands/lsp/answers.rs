//! What the compiler knows, in the protocol's shapes.

use gen_lsp_types::{self as lsp, CompletionItemKind, Location, Uri};
use itertools::Itertools;
use passmill_framework::{Diagnostic, Diagnostics, List, Name, Pipeline, Session, exists};
use passmill_ir::{indexed, surface, typed};
use passmill_passes::front::editor::{self, Completion, CompletionKind};
use passmill_passes::front::limits::ERRORS_SHOWN;
use passmill_passes::front::{self, Parsed};
use passmill_passes::{optimize, pipeline};

use super::positions::range;
use crate::Options;

/// The passes, and their results so far, so that an edit redoes only the items that it changed.
pub struct Analysis {
    session: Session,
    to_typed: Pipeline<surface::Item, typed::Item>,
    to_indexed: Pipeline<surface::Item, indexed::Item>,
}

impl Analysis {
    pub fn new(options: Options) -> Analysis {
        let to_typed = pipeline::to_typed(options);
        Analysis {
            session: Session::default(),
            to_indexed: to_typed.clone().then(pipeline::to_indexed(options)),
            to_typed,
        }
    }

    pub fn diagnostics(&mut self, uri: &Uri, text: &str) -> Vec<lsp::Diagnostic> {
        let parsed = front::parse(text);
        let errors = items(&parsed).and_then(|items| self.check(items)).err().unwrap_or_default();
        let convert = |Diagnostic { message, labels, notes, help }: &Diagnostic| {
            let mut labels = labels
                .iter()
                .filter_map(|label| Some((range(text, parsed.spans.get(label.span)?), &label.text)));
            let (own, remark) = labels.next().unzip();
            let help = help.as_ref().map(|help| format!("help: {help}"));
            let lines = [message].into_iter().chain(remark).chain(notes).chain(&help);
            let related = labels.map(|(range, text)| lsp::DiagnosticRelatedInformation {
                location: Location { uri: uri.clone(), range },
                message: text.clone(),
            });
            lsp::Diagnostic {
                range: own.unwrap_or_default(),
                severity: Some(lsp::DiagnosticSeverity::Error),
                code: None,
                code_description: None,
                source: Some("passmill".into()),
                message: lines.filter(|line| !line.is_empty()).join("\n").into(),
                tags: None,
                related_information: Some(related.collect()),
                data: None,
            }
        };
        errors.iter().take(ERRORS_SHOWN).map(convert).collect()
    }

    /// Only a `cost` line needs the optimizer's verdict.
    fn check(&mut self, items: List<surface::Item>) -> Result<(), Diagnostics> {
        match exists!(items, surface { CostLimit(..) => true }) {
            true => self.session.run(&self.to_indexed, items).map(drop),
            false => self.session.run(&self.to_typed, items).map(drop),
        }
    }

    pub fn hover(&mut self, text: &str, offset: usize) -> Option<lsp::Hover> {
        let hover = editor::hover(text, offset)?;
        let cost = hover.method.and_then(|method| self.cost(text, method)).unwrap_or_default();
        let parts = [&format!("```passmill\n{}\n```", hover.code), hover.documentation, &cost];
        let value = parts.iter().filter(|part| !part.is_empty()).join("\n\n");
        let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }.into();
        Some(lsp::Hover { contents, range: Some(range(text, hover.bytes)) })
    }

    /// What `explain` says of a method, if the spec compiles.
    fn cost(&mut self, text: &str, method: Name) -> Option<String> {
        let program = self.session.run(&self.to_indexed, items(&front::parse(text)).ok()?).ok()?;
        let (_, cost) = optimize::costs(program).into_iter().find(|(name, _)| *name == method)?;
        let scans = cost.scans.iter().map(|scan| {
            let help = scan.help().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("\n- {}{help}", scan.describe(None))
        });
        Some(format!("Cost: {cost}{}", scans.format("")))
    }
}

fn items(parsed: &Parsed) -> Result<List<surface::Item>, Diagnostics> {
    if parsed.errors.is_empty() { Ok(parsed.items) } else { Err(parsed.errors.clone()) }
}

pub fn capabilities() -> lsp::InitializeResult {
    let completion =
        lsp::CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    let capabilities = lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSyncKind::Full.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        completion_provider: Some(completion),
        ..Default::default()
    };
    lsp::InitializeResult { capabilities, server_info: None }
}

pub fn definition(uri: &Uri, text: &str, offset: usize) -> Option<lsp::DefinitionResponse> {
    let location = Location { uri: uri.clone(), range: range(text, editor::definition(text, offset)?) };
    Some(lsp::Definition::from(location).into())
}

pub fn completions(text: &str, offset: usize) -> Vec<lsp::CompletionItem> {
    let convert = |(rank, Completion { label, kind, detail })| lsp::CompletionItem {
        label,
        kind: Some(match kind {
            CompletionKind::Method => CompletionItemKind::Method,
            CompletionKind::Function => CompletionItemKind::Function,
            CompletionKind::Field => CompletionItemKind::Field,
            CompletionKind::Variable => CompletionItemKind::Variable,
            CompletionKind::Type => CompletionItemKind::Class,
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::Case => CompletionItemKind::EnumMember,
        }),
        detail: Some(detail),
        sort_text: Some(format!("{rank:05}")),
        ..Default::default()
    };
    editor::completions(text, offset).into_iter().enumerate().map(convert).collect()
}
